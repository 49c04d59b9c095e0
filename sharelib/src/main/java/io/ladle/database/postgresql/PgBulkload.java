package io.ladle.database.postgresql;

import io.ladle.database.BulkProgram;
import io.ladle.database.StagedRows;
import io.ladle.database.Staging;
import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Limits;
import io.ladle.database.jdbc.Session;
import io.ladle.database.jdbc.StagedSql;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** The program pg_bulkload, set up by Sqoop's {@code pgbulkload.*} properties. */
final class PgBulkload implements BulkProgram {
    /** The driver's settings that libpq has too, by their names in its environment. */
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "PGHOST", "PGHOST",
            "PGPORT", "PGPORT",
            "PGDBNAME", "PGDATABASE",
            "password", "PGPASSWORD",
            "sslmode", "PGSSLMODE",
            "sslrootcert", "PGSSLROOTCERT",
            "sslcert", "PGSSLCERT",
            "sslkey", "PGSSLKEY",
            "options", "PGOPTIONS");

    private final Session session;
    private final JdbcSyntax syntax;
    private final PostgresPublisher publisher;
    private final Server server;
    private final BulkloadOptions properties;

    PgBulkload(Session session, JdbcSyntax syntax, PostgresPublisher publisher, Server server) {
        this.session = session;
        this.syntax = syntax;
        this.publisher = publisher;
        this.server = server;
        this.properties = BulkloadOptions.of(session.settings());
    }

    /** Also checks that the server and the role can work with the program, as this is the first thing asked. */
    @Override
    public Optional<Table> filter() throws SQLException {
        if (!session.strings("SELECT current_setting('is_superuser')").get(0).equals("on")) {
            throw new FailureException(
                    ErrorCode.PERMISSION_DENIED,
                    "pg_bulkload needs a superuser. Leave --connection-manager out to load with COPY.");
        }
        if (session.strings("SELECT nspname FROM pg_namespace WHERE nspname = 'pgbulkload'")
                .isEmpty()) {
            throw new FailureException(
                    "This database lacks pg_bulkload. Run CREATE EXTENSION pg_bulkload in it, or leave"
                            + " --connection-manager out to load with COPY.");
        }
        Optional<String> typed = properties.filter();
        return typed.isEmpty()
                ? Optional.empty()
                : Optional.of(publisher.rowByRow().procedure(typed.get()));
    }

    @Override
    public Table createForFilter(Table target, String name, Staging.Lifetime lifetime) throws SQLException {
        return publisher.staging().createLike(target, name, lifetime);
    }

    @Override
    public long completeFiltered(Table staging, long firstOrdinal) throws SQLException {
        String table = syntax.quote(staging.name());
        long declined = StagedSql.change(session, "DELETE FROM " + table + " s WHERE ROW(s.*) IS NULL");
        String sequence = syntax.quote(staging.name().sibling(staging.name().name() + "n"));
        session.execute("""
                CREATE SEQUENCE %2$s MINVALUE %3$s START %3$s;
                ALTER TABLE %1$s ADD %4$s bigint DEFAULT nextval(%5$s);
                DROP SEQUENCE %2$s CASCADE
                """.formatted(table, sequence, firstOrdinal, StagedRows.ORDINAL, syntax.string(sequence)));
        return declined;
    }

    @Override
    public RowWriter load(Table staging, Schema columns, Staging.Lifetime lifetime, Consumer<String> remarks)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(properties.program(), "--no-password");
        LossGuard guard = new LossGuard(session, syntax, server);
        Limits checks;
        try {
            Optional<Table> filter = filter();
            checks = filter.isPresent()
                    ? guard.forRoutine(filter.get().name(), columns)
                    : guard.forTable(staging.name(), columns);
            // The program takes an -o option whole, where it would tidy a path or cut a control file's line at a #.
            options(staging, lifetime, filter)
                    .forEach(option -> builder.command().addAll(List.of("-o", option)));
            connect(builder.environment());
            // The program locks the table from its own connection.
            session.connection().commit();
        } catch (SQLException e) {
            throw new IOException(e);
        }
        Process process;
        try {
            process = builder.redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new FailureException(
                    "Cannot start " + builder.command().get(0) + ". Install it wherever tasks run, or name it with"
                            + " -Dpgbulkload.bin=PATH.",
                    e);
        }
        return checks.guard(new BulkloadWriter(
                process,
                new TextEncoder(columns, server),
                () -> publisher.staging().count(StagedRows.all(List.of(staging), staging.schema())),
                remarks));
    }

    private List<String> options(Table staging, Staging.Lifetime lifetime, Optional<Table> filter) throws SQLException {
        // Its own names for these files would hold the schema's, slashes and all. The third, for duplicates, is never
        // written, and leaving that one to the program has it create the directory.
        String files = session.strings("SHOW data_directory").get(0) + "/pg_bulkload/"
                + staging.name().name();
        List<String> options = new ArrayList<>(List.of(
                "INPUT=stdin",
                "OUTPUT=" + syntax.quote(staging.name()),
                "LOGFILE=" + files + ".log",
                "PARSE_BADFILE=" + files + ".prs",
                "TYPE=CSV",
                "ENCODING=UTF8",
                "ESCAPE=\\",
                "NULL=" + BulkloadWriter.NULL,
                "VERBOSE=YES",
                // Past its own limit it would commit what it has and drop the rest. Ladle keeps the user's limit.
                "PARSE_ERRORS=INFINITE",
                "CHECK_CONSTRAINTS=" + properties.checkConstraints(),
                // Rows that wait must reach the WAL, or a standby that takes over would not have them.
                "WRITER=" + (lifetime == Staging.Lifetime.DURABLE ? "BUFFERED" : "DIRECT")));
        filter.ifPresent(function -> options.add("FILTER=" + syntax.quote(function.name())));
        return options;
    }

    /** The password goes in the environment, which other users cannot read, and never in an argument. */
    private void connect(Map<String, String> environment) throws SQLException {
        Properties given = new Properties();
        given.putAll(session.settings().properties());
        Properties parsed = Objects.requireNonNull(
                org.postgresql.Driver.parseURL(session.settings().url(), given));
        environment.keySet().removeAll(List.of("PGSERVICE", "PGHOSTADDR"));
        if (parsed.containsKey("ssl") && !parsed.getProperty("ssl").equals("false")) {
            environment.put("PGSSLMODE", "verify-full");
        }
        ENVIRONMENT.forEach((property, variable) -> {
            String value = parsed.getProperty(property);
            if (value != null) {
                environment.put(
                        variable, property.equals("PGHOST") ? StringUtils.replaceChars(value, "[]", "") : value);
            }
        });
        environment.put("PGUSER", session.strings("SELECT session_user").get(0));
        environment.put("PGTARGETSESSIONATTRS", "read-write");
        environment.put("PGCLIENTENCODING", "UTF8");
        String zone = session.settings().options().rules().zone().getId();
        environment.put("PGTZ", zone.contains("/") ? zone : "UTC");
        environment.put("PGAPPNAME", PostgresSession.APPLICATION);
    }
}
