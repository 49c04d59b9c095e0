/** What Parquet, Avro and ORC share: the choice of stored types, mapping by name, and a few encodings. */
package io.ladle.format.typed;
