package io.ladle.database;

/**
 * How far a server has come in the log that it shares with its standbys.
 *
 * @param isReplaying whether it is a standby, and so may show an earlier time than another server has shown
 */
public record LogPosition(long offset, boolean isReplaying) {}
