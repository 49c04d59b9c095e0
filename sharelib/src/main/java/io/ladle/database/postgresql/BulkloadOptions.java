package io.ladle.database.postgresql;

import io.ladle.database.ConnectionSettings;
import java.util.Optional;

/**
 * The {@code pgbulkload.*} properties that concern the server and the program.
 *
 * @param filter a function's name, without its list of arguments
 * @param checkConstraints as the program's control file spells it
 */
record BulkloadOptions(String program, Optional<String> filter, String checkConstraints, Optional<String> tablespace) {
    static BulkloadOptions of(ConnectionSettings settings) {
        return new BulkloadOptions(
                property(settings, "bin").orElse("pg_bulkload"),
                property(settings, "filter").map(name -> name.replaceFirst("\\s*\\([^\"]*\\)$", "")),
                property(settings, "check.constraints").orElse("YES"),
                property(settings, "staging.tablespace"));
    }

    private static Optional<String> property(ConnectionSettings settings, String name) {
        return Optional.ofNullable(settings.options().vendorProperties().get("pgbulkload." + name))
                .filter(value -> !value.isEmpty());
    }
}
