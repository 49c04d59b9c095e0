/** From a database to files: choose the rows, divide them among tasks, verify the counts, publish the files. */
package io.ladle.transfer.importing;
