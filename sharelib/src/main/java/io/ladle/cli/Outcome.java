package io.ladle.cli;

import java.util.List;
import java.util.Map;

/**
 * How a call of Ladle ended.
 *
 * @param data what a workflow can read as action data; empty after a failure
 * @param message the summary, or the cause of the failure, with no secret in it
 * @param jobIds of the MapReduce jobs that it started
 */
public record Outcome(int exitCode, Map<String, String> data, String message, List<String> jobIds) {}
