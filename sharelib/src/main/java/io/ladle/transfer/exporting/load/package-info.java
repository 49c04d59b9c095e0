/** Carries rows from files into one table, and finds and sets aside those that are refused. */
package io.ladle.transfer.exporting.load;
