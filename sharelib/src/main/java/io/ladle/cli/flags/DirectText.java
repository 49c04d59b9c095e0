package io.ladle.cli.flags;

import io.ladle.cli.Call;
import io.ladle.database.ConnectionSettings;
import io.ladle.format.text.TextOptions;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** What {@code --direct} means for a text file: the dialect that Sqoop's direct mode has for that database. */
public final class DirectText {

    private DirectText() {}

    /** Empty for a database whose direct mode writes ordinary text. */
    public static Map<String, String> options(ConnectionSettings connection, Call call) {
        if (isPostgresql(connection)) {
            ConnectorFlags connector = ConnectorFlags.parse(call.connectorArguments());
            return new TextOptionsBuilder()
                    .put(TextOptions.DIRECT, TextOptions.Direct.POSTGRESQL)
                    .put(TextOptions.BOOLEAN_TRUE_STRING, connector.booleanTrueString())
                    .put(TextOptions.BOOLEAN_FALSE_STRING, connector.booleanFalseString())
                    .toMap();
        }
        boolean isMySql = connection.url().matches("(?s)jdbc:(mysql|mariadb):.*");
        return new TextOptionsBuilder()
                .put(TextOptions.DIRECT, isMySql ? TextOptions.Direct.MYSQL : null)
                .toMap();
    }

    static boolean isPostgresql(ConnectionSettings connection) {
        return connection.url().startsWith("jdbc:postgresql:");
    }

    /** What the {@code postgresql.*} properties say of an export's files. Flags win over them. */
    static Map<String, String> inputDefaults(Configuration conf) {
        String nullMarker = conf.get("postgresql.null.string");
        return new TextOptionsBuilder()
                .protection(null, conf.get("postgresql.input.enclosedby"), conf.get("postgresql.input.escapedby"))
                .put(TextOptions.NULL_STRING, nullMarker)
                .toMap();
    }
}
