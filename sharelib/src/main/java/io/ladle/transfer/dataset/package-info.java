/** A directory of rows as a value: its files, its manifests, whether it is whole, and whether a schema fits it. */
package io.ladle.transfer.dataset;
