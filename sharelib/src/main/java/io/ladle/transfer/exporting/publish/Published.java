package io.ladle.transfer.exporting.publish;

/** How a publication ended well. */
public record Published(Totals totals, When when) {
    public enum When {
        NOW,
        /** By an earlier attempt of this run. */
        EARLIER,
        /** By an earlier run, which the user chose not to repeat. */
        SKIPPED
    }
}
