/**
 * The canonical text of every kind of value, printed into and parsed from bytes with no object per value. It is
 * Sqoop's text wherever that keeps the value, and otherwise the spelling of the database that has such values.
 */
package io.ladle.row.text;
