/**
 * Parquet. Footers, page headers and the rarer encodings are parquet-java's. Pages go straight to and from the row
 * batch, and are read one at a time, so that memory does not follow the size of another writer's row groups.
 */
package io.ladle.format.parquet;
