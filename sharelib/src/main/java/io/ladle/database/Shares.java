package io.ladle.database;

import java.util.List;

/**
 * A selection, divided among readers.
 *
 * @param queries for each reader, of which there is at least one, the queries that it runs one after another
 * @param method for the summary, such as "ctid ranges under one snapshot" or "one reader, as there is no primary key"
 */
public record Shares(List<List<String>> queries, String method) {}
