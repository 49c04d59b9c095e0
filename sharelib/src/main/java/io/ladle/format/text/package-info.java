/**
 * Delimited text. The writer produces Sqoop's bytes wherever those keep the value, and protects or refuses the rest.
 * The reader takes files as people really save them, and names the flag that settles anything ambiguous.
 */
package io.ladle.format.text;
