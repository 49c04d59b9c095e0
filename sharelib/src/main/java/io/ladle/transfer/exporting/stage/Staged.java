package io.ladle.transfer.exporting.stage;

import io.ladle.database.TableName;
import io.ladle.transfer.exporting.load.Loaded;
import java.io.Serializable;

/** The table that an attempt has loaded and committed, with its counts. */
public record Staged(TableName table, Loaded loaded) implements Serializable {}
