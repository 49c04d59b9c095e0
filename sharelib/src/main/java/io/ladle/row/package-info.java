/** What every other package shares: column types, the row batch, its readers and writers, and Ladle's errors. */
package io.ladle.row;
