/** Where an import lands. A destination plans once, has the rows written, and commits them in its own way. */
package io.ladle.transfer.destination;
