package io.ladle.database.oracle;

import io.ladle.database.Catalog;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.jdbc.JdbcStaging;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTransactions;
import io.ladle.database.jdbc.Session;
import io.ladle.row.Column;
import io.ladle.row.Schema;
import java.sql.SQLException;
import org.apache.commons.lang3.StringUtils;

/** Ordinary tables beside the target. */
final class OracleStaging extends JdbcStaging {
    OracleStaging(Session session, JdbcSyntax syntax, Catalog catalog, JdbcTransactions transactions) {
        super(session, syntax, catalog, transactions);
    }

    /** CREATE TABLE AS SELECT copies NOT NULL. */
    @Override
    public Table create(Table target, Schema columns, String name, Lifetime lifetime) throws SQLException {
        Table created = super.create(target, columns, name, lifetime);
        for (Column column : created.schema().columns()) {
            if (!column.nullable()) {
                session.execute("ALTER TABLE " + syntax.quote(created.name()) + " MODIFY ("
                        + syntax.quote(column.name()) + " NULL)");
            }
        }
        return catalog.find(created.name()).orElseThrow();
    }

    @Override
    protected String creation(TableName staging, Table target, Schema columns, Lifetime lifetime) throws SQLException {
        return "CREATE TABLE %s AS SELECT %s%s FROM %s WHERE 1 = 0"
                .formatted(
                        syntax.quote(staging),
                        syntax.quote(columns.names()),
                        andOrdinal(columns, "CAST(NULL AS NUMBER(19)) AS %s"),
                        syntax.quote(target.name()));
    }

    /** Without the index, the search for a bad row is only slower. */
    @Override
    public void index(Table staging) throws SQLException {
        TableName index = staging.name().sibling(StringUtils.left(staging.name().name(), 127) + "I");
        transactions.commitIfAllowed("CREATE INDEX %s ON %s (%s)"
                .formatted(syntax.quote(index), syntax.quote(staging.name()), StagedRows.ORDINAL));
    }

    @Override
    public void drop(TableName staging) throws SQLException {
        if (catalog.find(staging).isPresent()) {
            session.execute("DROP TABLE " + syntax.quote(staging) + " PURGE");
        }
    }
}
