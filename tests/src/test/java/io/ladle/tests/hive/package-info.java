/** Ladle against real Hive metastores, with Spark SQL as the reader. */
package io.ladle.tests.hive;
