package io.ladle.database.sqlserver;

import io.ladle.database.Catalog;
import io.ladle.database.Changes;
import io.ladle.database.Locks;
import io.ladle.database.Match;
import io.ladle.database.RowByRow;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.Tally;
import io.ladle.database.jdbc.JdbcLedger;
import io.ladle.database.jdbc.JdbcPublisher;
import io.ladle.database.jdbc.JdbcRowByRow;
import io.ladle.database.jdbc.JdbcStaging;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTransactions;
import io.ladle.database.jdbc.JdbcTypes;
import io.ladle.database.jdbc.Session;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** Publishing on SQL Server. */
final class SqlServerPublisher extends JdbcPublisher {
    SqlServerPublisher(Session session, JdbcSyntax syntax, JdbcTypes types, Catalog catalog) {
        super(session, syntax, types, catalog);
    }

    @Override
    public JdbcStaging staging() {
        return new SqlServerStaging(session, syntax, catalog, transactions());
    }

    @Override
    public Changes changes() {
        return new SqlServerChanges(session, syntax);
    }

    @Override
    public RowByRow rowByRow() {
        return new JdbcRowByRow(session, syntax, types) {
            /** The driver lists a procedure with its number, as in {@code add_item;1}. */
            @Override
            protected List<Table> procedures(String schema) throws SQLException {
                return super.procedures(schema).stream()
                        .map(found -> asTable(
                                found.name().sibling(found.name().name().replaceFirst(";\\d+$", "")),
                                found.schema().columns(),
                                ""))
                        .toList();
            }

            @Override
            protected String overload(ResultSet row) {
                return "";
            }

            @Override
            public RowWriter merge(Table target, Schema columns, Match match, Consumer<Tally> tallies)
                    throws SQLException {
                RowWriter writer = super.merge(target, columns, match, tallies);
                return match.unmatched() == Match.Unmatched.SKIP
                        ? writer
                        : new IdentityInsert(session, syntax, target, columns).around(writer);
            }
        };
    }

    @Override
    public JdbcTransactions transactions() {
        return new SqlServerTransactions(session);
    }

    /** The driver binds text as Unicode. A varchar key would be scanned, and wait for every other run's entry. */
    @Override
    public JdbcLedger ledger(TableName target) {
        return new JdbcLedger(session, syntax, transactions(), target) {
            @Override
            protected String definition() {
                return "(entry_key NVARCHAR(100) NOT NULL PRIMARY KEY, revision BIGINT NOT NULL, document NVARCHAR(MAX) NOT NULL)";
            }
        };
    }

    @Override
    public Locks locks(TableName target) {
        return new ApplicationLocks(session, target.schema());
    }
}
