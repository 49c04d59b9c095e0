package io.ladle.database;

/** The likely size of a selection. It steers choices and progress bars, never a result. */
public record Estimate(long rows, long bytes) {
    public static final Estimate UNKNOWN = new Estimate(-1, -1);

    public boolean isKnown() {
        return rows >= 0;
    }
}
