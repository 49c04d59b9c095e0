package io.ladle.store.connector;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.util.VersionInfo;

/** Reads the failures of connectors, whose classes Ladle cannot name. */
public final class StoreFailures {
    /** How the clients of AWS (both generations), Azure (both) and Google tell an HTTP status. */
    private static final List<String> STATUS_METHODS = List.of("getStatusCode", "statusCode", "getHttpStatusCode");

    /** Google's and Azure's connectors get 412 when another writer has replaced an object that they were replacing. */
    private static final Set<Integer> PASSING_STATUSES = Set.of(408, 412, 429, 500, 502, 503, 504);

    /** These have no status, and no cause that tells. */
    private static final Set<String> PASSING_CLASSES = Set.of(
            "ConcurrentWriteOperationDetectedException",
            "NoHttpResponseException",
            "ConnectionClosedException",
            "ClientExecutionTimeoutException",
            "ApiCallAttemptTimeoutException",
            "ApiCallTimeoutException");

    /** S3 sends these with 400, or inside an answer that began with 200. */
    private static final Pattern PASSING_CODES = Pattern.compile(
            "Error Code: (RequestTimeout|InternalError|SlowDown);|:(RequestTimeout|InternalError|SlowDown)\\b");

    private StoreFailures() {}

    /** Whether the store was busy, broken or out of reach, as against refusing the request. */
    public static boolean mayPass(Throwable error) {
        if (PASSING_CLASSES.contains(error.getClass().getSimpleName())) {
            return true;
        }
        return status(error)
                .filter(status -> PASSING_STATUSES.contains(status)
                        || PASSING_CODES
                                .matcher(String.valueOf(error.getMessage()))
                                .find())
                .isPresent();
    }

    /** The remedy, if the error says that a connector is missing or does not fit. */
    public static Optional<FailureException> ofConnector(Throwable error) {
        if (!(error instanceof ClassNotFoundException || error instanceof LinkageError)) {
            return Optional.empty();
        }
        Stream<String> callers = Arrays.stream(error.getStackTrace()).map(StackTraceElement::getClassName);
        return Stream.concat(Stream.of(String.valueOf(error.getMessage())), callers)
                .flatMap(text -> ObjectStore.ofClass(text).stream())
                .findFirst()
                .map(store -> new FailureException(ErrorCode.STORE_UNSUPPORTED, remedy(store, error), error));
    }

    private static String remedy(ObjectStore store, Throwable error) {
        String version = VersionInfo.getVersion();
        String problem = "Hadoop " + version + " has no working connector for " + store.label() + " here ("
                + error.getClass().getSimpleName() + ": " + error.getMessage() + "). ";
        String addition = store.jarsFor(version) + " to LADLE_CLASSPATH or, for an Oozie action, to Ladle's sharelib.";
        Optional<Path> installed = InstalledConnectors.find(System.getenv())
                .ofAnyVersion(store)
                .filter(jar -> !store.isConnectorFor(jar.getFileName().toString(), version));
        if (installed.isEmpty()) {
            return problem + "Add " + addition;
        }
        return problem + installed.get() + " needs the Hadoop that it came with. To run the command on that one:"
                + " export LADLE_HADOOP_CLASSPATH=$(hadoop classpath). Otherwise add " + addition;
    }

    private static Optional<Integer> status(Throwable error) {
        for (String name : STATUS_METHODS) {
            Method method = MethodUtils.getAccessibleMethod(error.getClass(), name);
            try {
                if (method != null && method.invoke(error) instanceof Integer status) {
                    return Optional.of(status);
                }
            } catch (ReflectiveOperationException e) {
                return Optional.empty();
            }
        }
        return Optional.empty();
    }
}
