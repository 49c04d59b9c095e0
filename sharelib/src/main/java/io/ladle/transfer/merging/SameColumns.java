package io.ladle.transfer.merging;

import io.ladle.format.typed.StoredTypes;
import io.ladle.row.Column;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Refuses a merge that would drop a column of some file, or change the type of an existing one. */
final class SameColumns {
    private SameColumns() {}

    /** The columns of a file that is no text. Asking for none in particular refuses every nested one. */
    static Schema of(SourceFile file) throws IOException {
        return file.format().columns(file.data(), Schema.of(), file.settings()).orElseThrow();
    }

    static void requireTypes(SourceFile model, List<SourceFile> files) throws IOException {
        require(model, files, column -> name(column) + " " + column.type() + storage(column));
    }

    static void requireNames(SourceFile model, List<SourceFile> files) throws IOException {
        require(model, files, SameColumns::name);
    }

    private static void require(SourceFile model, List<SourceFile> files, Function<Column, String> spelling)
            throws IOException {
        List<String> expected = spell(model, spelling);
        for (SourceFile file : files) {
            if (!file.settings().format().equals(model.settings().format())) {
                throw mismatch(
                        model,
                        "is " + model.settings().format(),
                        file,
                        "is " + file.settings().format());
            }
            List<String> actual = spell(file, spelling);
            if (!actual.equals(expected)) {
                throw mismatch(model, "has " + without(expected, actual), file, "has " + without(actual, expected));
            }
        }
    }

    private static List<String> spell(SourceFile file, Function<Column, String> spelling) throws IOException {
        return file.isText()
                ? List.of()
                : of(file).columns().stream().map(spelling).sorted().toList();
    }

    private static String name(Column column) {
        return column.name().toLowerCase(Locale.ROOT);
    }

    /** What the kind leaves unsaid, such as the unit of a timestamp. */
    private static String storage(Column column) {
        return column.databaseType().isEmpty() || column.databaseType().equals(StoredTypes.SQOOP_TYPE)
                ? ""
                : " (" + column.databaseType() + ")";
    }

    private static String without(List<String> columns, List<String> others) {
        List<String> own =
                columns.stream().filter(column -> !others.contains(column)).toList();
        return own.isEmpty() ? "no such column" : String.join(", ", own);
    }

    private static FailureException mismatch(SourceFile model, String there, SourceFile file, String here) {
        return new FailureException(
                ErrorCode.SCHEMA_MISMATCH,
                "A merge keeps the format, the columns and the types of the existing files, but "
                        + model.data().path() + " " + there + " where "
                        + file.data().path() + " " + here
                        + ". Reload the table with --full-refresh, or use the flags that wrote those files.");
    }
}
