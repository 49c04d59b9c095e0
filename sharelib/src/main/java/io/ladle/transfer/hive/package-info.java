/** Hive tables as the destination of an import and as the input of an export. */
package io.ladle.transfer.hive;
