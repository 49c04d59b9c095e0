/** Which rows a run owes: the check column, the bounds of a chunk or an increment, and rows that came late. */
package io.ladle.transfer.increment;
