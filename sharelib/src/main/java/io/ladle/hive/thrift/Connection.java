package io.ladle.hive.thrift;

import io.ladle.hive.HiveSite;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.TransientException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

/** Hive's client, with its errors in Ladle's terms. */
final class Connection {
    private final String address;
    private final IMetaStoreClient client;

    interface Question<T> {
        T ask(IMetaStoreClient client) throws TException;
    }

    interface Order {
        void give(IMetaStoreClient client) throws TException;
    }

    Connection(Map<String, String> settings) throws ReflectiveOperationException {
        address = Objects.requireNonNull(settings.get(HiveSite.URIS));
        // Its one parameter is a HiveConf in 2.3, and any Configuration later.
        Constructor<?> constructor = Arrays.stream(HiveMetaStoreClient.class.getConstructors())
                .filter(candidate -> candidate.getParameterCount() == 1)
                .findFirst()
                .orElseThrow(NoSuchMethodException::new);
        Configuration conf = (Configuration)
                constructor.getParameterTypes()[0].getConstructor().newInstance();
        settings.forEach(conf::set);
        try {
            client = (IMetaStoreClient) constructor.newInstance(conf);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Exception cause) {
                throw notConnected(cause);
            }
            throw e;
        }
    }

    /** @param purpose completes "The metastore could not ..." */
    <T> T ask(String purpose, Question<T> question) {
        try {
            return question.ask(client);
        } catch (TTransportException e) {
            throw new TransientException(
                    ErrorCode.HIVE_METASTORE, couldNot(purpose) + "the connection broke (" + firstLine(e) + ").", e);
        } catch (TException e) {
            boolean unknownCall = e instanceof TApplicationException refusal
                    && refusal.getType() == TApplicationException.UNKNOWN_METHOD;
            throw new FailureException(
                    ErrorCode.HIVE_METASTORE,
                    couldNot(purpose)
                            + firstLine(e)
                            + (unknownCall ? ". Use the client jars of the metastore's own version." : ""),
                    e);
        }
    }

    void order(String purpose, Order order) {
        ask(purpose, own -> {
            order.give(own);
            return true;
        });
    }

    void close() {
        client.close();
    }

    private LadleException notConnected(Exception cause) {
        String message = "Could not connect to Hive's metastore at " + address + ": "
                + firstLine(cause).replaceFirst(".*Most recent failure: (\\S+Exception: )*", "");
        boolean mayPass = cause instanceof TException && !message.contains("GSS");
        return mayPass
                ? new TransientException(ErrorCode.HIVE_METASTORE, message, cause)
                : new FailureException(ErrorCode.HIVE_METASTORE, message, cause);
    }

    private String couldNot(String purpose) {
        return "Hive's metastore at " + address + " could not " + purpose + ": ";
    }

    /** Hive appends stack traces to its messages. */
    private static String firstLine(Exception error) {
        return Objects.requireNonNullElse(error.getMessage(), error.toString())
                .lines()
                .findFirst()
                .orElse("");
    }
}
