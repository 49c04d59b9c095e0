package io.ladle.database;

/** What an export needs of a database beside {@link Sink}. Each part works on the same connection. */
public interface Publisher {
    Staging staging();

    RepeatedKeys repeatedKeys();

    Changes changes();

    RowByRow rowByRow();

    Transactions transactions();

    /** The table of receipts in the target's schema, whether or not it exists. */
    Ledger ledger(TableName target);

    /** Locks that all exports into the target's schema share. */
    Locks locks(TableName target);
}
