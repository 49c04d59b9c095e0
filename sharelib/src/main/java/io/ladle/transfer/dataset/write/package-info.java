/** Turns rows into the files of a dataset: partitions, spilling, and a new file whenever one has grown large. */
package io.ladle.transfer.dataset.write;
