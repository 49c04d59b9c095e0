package io.ladle.database.mysql;

import io.ladle.database.Cascades;
import io.ladle.database.Match;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcChanges;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.List;

/** An upsert is a joined UPDATE and an INSERT. ON DUPLICATE KEY would match on every unique key, not on the user's. */
final class MySqlChanges extends JdbcChanges {
    private final MySqlSession mysql;

    MySqlChanges(MySqlSession session, JdbcSyntax syntax) {
        super(session, syntax);
        this.mysql = session;
    }

    /** A named lock outlasts the transaction, and ends with the export's connection. */
    @Override
    public void excludeOtherExports(Table target) throws SQLException {
        new NamedLocks(session, target.name().schema()).lock(target.name().name());
    }

    @Override
    public Cascades cascades(Table target) throws SQLException {
        return new ForeignKeySearch(mysql, syntax).cascades(target.name());
    }

    @Override
    public String howToShowForeignKeys() {
        return "GRANT REFERENCES, SHOW VIEW ON *.* lets Ladle see every foreign key.";
    }

    @Override
    protected String deleteUnstaged(Table target, StagedRows rows, Match match) {
        return "DELETE %1$s FROM %1$s LEFT JOIN %2$s s ON %3$s WHERE s.%4$s IS NULL"
                .formatted(
                        syntax.quote(target.name()),
                        indexed(rows),
                        sameKeyByName(target, match),
                        syntax.quote(match.keys().get(0)));
    }

    @Override
    protected String update(Table target, StagedRows rows, Match match, List<String> assigned) {
        String staged = match.isUniqueIn(target) ? sql.relation(rows) : indexed(rows);
        return "UPDATE %s t JOIN %s s ON %s SET %s"
                .formatted(
                        syntax.quote(target.name()), staged, sql.sameKey(match), sql.each(assigned, "t.# = s.#", ", "));
    }

    /** The server indexes a nested query that it cannot merge. With no index on either side it would compare every pair. */
    private String indexed(StagedRows rows) {
        return "(SELECT * FROM " + sql.relation(rows) + " s LIMIT 18446744073709551615)";
    }

    /** From a looser staging table, even strict mode rounds a decimal with only a note. */
    @Override
    protected long insertWhere(Table target, StagedRows rows, String where) throws SQLException {
        long inserted = super.insertWhere(target, rows, where);
        mysql.refuseWarnings();
        return inserted;
    }

    @Override
    protected String overriding() {
        return "";
    }

    @Override
    public void advanceIdentities(Table target, Schema loaded) {
        // AUTO_INCREMENT moves past every value that is inserted.
    }
}
