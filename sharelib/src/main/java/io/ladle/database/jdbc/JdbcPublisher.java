package io.ladle.database.jdbc;

import io.ladle.database.Catalog;
import io.ladle.database.Changes;
import io.ladle.database.Locks;
import io.ladle.database.Publisher;
import io.ladle.database.RepeatedKeys;
import io.ladle.database.RowByRow;
import io.ladle.database.TableName;

/** Publishing in standard SQL. The parts keep no state, so a dialect overrides an accessor to swap one. */
public class JdbcPublisher implements Publisher {
    protected final Session session;
    protected final JdbcSyntax syntax;
    protected final JdbcTypes types;
    protected final Catalog catalog;

    public JdbcPublisher(Session session, JdbcSyntax syntax, JdbcTypes types, Catalog catalog) {
        this.session = session;
        this.syntax = syntax;
        this.types = types;
        this.catalog = catalog;
    }

    @Override
    public JdbcStaging staging() {
        return new JdbcStaging(session, syntax, catalog, transactions());
    }

    @Override
    public RepeatedKeys repeatedKeys() {
        return new JdbcRepeatedKeys(session, syntax);
    }

    @Override
    public Changes changes() {
        return new JdbcChanges(session, syntax);
    }

    @Override
    public RowByRow rowByRow() {
        return new JdbcRowByRow(session, syntax, types);
    }

    @Override
    public JdbcTransactions transactions() {
        return new JdbcTransactions(session);
    }

    @Override
    public JdbcReceiptTable receiptTable(TableName target) {
        return new JdbcReceiptTable(session, syntax, transactions(), target);
    }

    @Override
    public Locks locks(TableName target) {
        return new RowLocks(session, receiptTable(target));
    }
}
