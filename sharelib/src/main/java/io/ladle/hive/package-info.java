/** Describes Hive's tables and partitions, and registers them with a metastore. */
package io.ladle.hive;
