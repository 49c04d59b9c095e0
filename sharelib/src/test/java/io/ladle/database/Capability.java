package io.ladle.database;

/** What {@link DialectSuite} expects of every database, unless its test says that it lacks it. */
public enum Capability {
    /** Several connections read from one point in time, so that any key, or none, can divide a table. */
    SHARED_SNAPSHOT,
    /** It can tell when open transactions have ended. */
    VISIBLE_WRITERS,
    /** It guesses a table's size. */
    ESTIMATES,
    /** The test's user can create a second schema. */
    SCHEMAS,
    /** A name can hold the database's own quote mark. */
    QUOTES_IN_NAMES,
    /** The empty string is not NULL. */
    EMPTY_STRINGS
}
