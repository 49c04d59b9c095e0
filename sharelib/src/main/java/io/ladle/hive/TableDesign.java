package io.ladle.hive;

import io.ladle.format.FileSettings;
import io.ladle.row.Column;
import io.ladle.row.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a table or a column is to be like, if Ladle has to make it.
 *
 * @param types those that the user chose, by column
 * @param externalDirectory null for a managed table
 */
public record TableDesign(
        TypeRules rules,
        Map<String, HiveType> types,
        FileSettings settings,
        Map<String, String> properties,
        @Nullable Path externalDirectory) {

    /** The most that the metastore's own schema keeps of a column's comment. */
    private static final int LONGEST_COMMENT = 255;

    public Optional<HiveType> chosenType(Column column) {
        return Names.find("column", column.name(), types.keySet()).map(types::get);
    }

    public HiveColumn column(Column source) {
        String comment = source.comment()
                .codePoints()
                .limit(LONGEST_COMMENT)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        return new HiveColumn(
                HiveName.identifier(source.name()),
                chosenType(source).map(HiveType::name).orElseGet(() -> rules.typeOf(source)),
                comment);
    }

    /** The table, with no columns yet. */
    public HiveTable table(HiveName name, List<HiveColumn> keys, Map<String, String> parameters, Metastore metastore) {
        Path database = metastore.databaseLocation(name.database());
        Path location = externalDirectory == null ? new Path(database, name.table()) : externalDirectory;
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(properties);
        HiveTable.requirePlain(name, "", all);
        return new HiveTable(
                name,
                externalDirectory != null,
                new Storage(location, List.of(), HiveFormats.serDe(settings), false),
                keys,
                all);
    }
}
