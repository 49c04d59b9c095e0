/** Finds the files of an export, and works out which of their fields fills which column. */
package io.ladle.transfer.exporting.input;
