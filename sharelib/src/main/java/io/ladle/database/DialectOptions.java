package io.ladle.database;

import io.ladle.row.UsageException;
import io.ladle.row.ValueRules;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user has settled about how a dialect works.
 *
 * @param schema where to look for a table whose name has none
 * @param fetchSize rows per round trip; 0 leaves it to the dialect
 * @param timeout how long the server may stay silent; zero for no limit, and null for the dialect's own
 * @param rules the session's time zone, and the losses that are allowed at limits that only a dialect knows
 * @param zoneIsNamed whether the user gave that zone
 * @param rowSecurity whether to take the rows that PostgreSQL's policies leave, where the default is to fail
 * @param tableHints SQL Server's, as SQL
 * @param vendorProperties {@code oraoop.*}, {@code oracle.*} and {@code pgbulkload.*}; one class of each dialect reads
 *     its own
 */
public record DialectOptions(
        @Nullable String schema,
        int fetchSize,
        boolean relaxedIsolation,
        @Nullable Duration timeout,
        ValueRules rules,
        boolean zoneIsNamed,
        boolean rowSecurity,
        @Nullable String tableHints,
        Map<String, String> vendorProperties)
        implements Serializable {
    public static final DialectOptions DEFAULT =
            new DialectOptions(null, 0, false, null, ValueRules.STRICT, false, false, null, Map.of());

    /** Drivers count a timeout in milliseconds, in an int. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);

    public DialectOptions {
        if (timeout != null && (timeout.isNegative() || timeout.compareTo(LONGEST_TIMEOUT) > 0)) {
            throw new UsageException(
                    "--timeout takes 1 to " + LONGEST_TIMEOUT.toSeconds() + " seconds, or 0 for no limit.");
        }
        // Sqoop's users give MySQL a negative size to make it stream, which it does here anyway.
        fetchSize = Math.max(0, fetchSize);
        vendorProperties = Map.copyOf(vendorProperties);
    }

    public DialectOptions withSchema(String name) {
        return new DialectOptions(
                name,
                fetchSize,
                relaxedIsolation,
                timeout,
                rules,
                zoneIsNamed,
                rowSecurity,
                tableHints,
                vendorProperties);
    }

    public DialectOptions withTimeout(Duration limit) {
        return new DialectOptions(
                schema,
                fetchSize,
                relaxedIsolation,
                limit,
                rules,
                zoneIsNamed,
                rowSecurity,
                tableHints,
                vendorProperties);
    }

    public DialectOptions withRules(ValueRules settled) {
        return new DialectOptions(
                schema,
                fetchSize,
                relaxedIsolation,
                timeout,
                settled,
                zoneIsNamed,
                rowSecurity,
                tableHints,
                vendorProperties);
    }

    public DialectOptions withRowSecurity(boolean on) {
        return new DialectOptions(
                schema, fetchSize, relaxedIsolation, timeout, rules, zoneIsNamed, on, tableHints, vendorProperties);
    }

    public DialectOptions withTableHints(String hints) {
        return new DialectOptions(
                schema, fetchSize, relaxedIsolation, timeout, rules, zoneIsNamed, rowSecurity, hints, vendorProperties);
    }

    public DialectOptions withVendorProperties(Map<String, String> properties) {
        return new DialectOptions(
                schema, fetchSize, relaxedIsolation, timeout, rules, zoneIsNamed, rowSecurity, tableHints, properties);
    }
}
