package io.ladle.cli;

import io.ladle.row.LadleException;
import java.util.List;
import java.util.Map;

/**
 * How a call of Ladle ended.
 *
 * @param data what a workflow can read as action data; after a failure, {@link #ERROR_CODE} alone
 * @param message the summary, or the cause of the failure, with no secret in it
 * @param jobIds of the MapReduce jobs that it started
 */
public record Outcome(int exitCode, Map<String, String> data, String message, List<String> jobIds) {
    public static final String ERROR_CODE = "errorCode";

    public static Outcome failed(LadleException error, String message, List<String> jobIds) {
        return new Outcome(error.exitCode(), Map.of(ERROR_CODE, error.code().id()), message, jobIds);
    }
}
