/** From a database to a destination: puts together the choice of rows, their readers and the load. */
package io.ladle.transfer.importing;
