package io.ladle.transfer.exporting.load;

import io.ladle.database.Refusal;
import java.io.Serializable;

/** A row that was left out, by its ordinal, and why. */
public record Reject(long ordinal, Refusal refusal) implements Serializable {}
