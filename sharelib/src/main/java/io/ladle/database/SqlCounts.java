package io.ladle.database;

/** The database's counts for the user's own statements, by their kind. */
public record SqlCounts(long inserted, long updated, long deleted) {}
