package io.ladle.row;

import java.io.Serializable;
import java.util.List;

/** The columns of a stream of rows, in order. */
public record Schema(List<Column> columns) implements Serializable {
    public Schema {
        columns = List.copyOf(columns);
    }

    public static Schema of(Column... columns) {
        return new Schema(List.of(columns));
    }

    public int width() {
        return columns.size();
    }

    public Column column(int index) {
        return columns.get(index);
    }

    /** The column that the user means, by the rules of {@link Names#resolve}. */
    public Column column(String typed) {
        return columns.get(indexOf(typed));
    }

    public int indexOf(String typed) {
        List<String> names = names();
        return names.indexOf(Names.resolve("column", typed, names));
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** The named columns, in the order given. */
    public Schema select(List<String> typed) {
        return new Schema(typed.stream().map(this::column).toList());
    }
}
