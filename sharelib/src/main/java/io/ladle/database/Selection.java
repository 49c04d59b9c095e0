package io.ladle.database;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which rows and columns to read.
 *
 * @param columns names as the origin spells them; empty for all
 * @param conditions SQL on the origin's columns, selected or not; a row must meet every one
 */
public record Selection(Origin origin, List<String> columns, List<String> conditions) implements Serializable {
    public Selection {
        columns = List.copyOf(columns);
        conditions = List.copyOf(conditions);
    }

    /** Where the rows come from. */
    public sealed interface Origin extends Serializable {}

    public record FromTable(Table table) implements Origin {}

    /** The user's own SQL, which may hold Sqoop's marker {@code $CONDITIONS}. */
    public record FromQuery(String sql) implements Origin {}

    public static Selection of(Table table) {
        return new Selection(new FromTable(table), List.of(), List.of());
    }

    public static Selection ofQuery(String sql) {
        return new Selection(new FromQuery(sql), List.of(), List.of());
    }

    public Selection columns(List<String> names) {
        return new Selection(origin, names, conditions);
    }

    public Selection where(String condition) {
        return new Selection(
                origin,
                columns,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList());
    }
}
