/** Oracle: parallel reads as of one SCN, array inserts, and MERGE. */
package io.ladle.database.oracle;
