package io.ladle.database;

/** What became of input rows. Each is counted once, however many rows of the target it changed. */
public record Tally(long inserted, long updated, long unmatched) {
    public static final Tally NONE = new Tally(0, 0, 0);

    public static Tally ofInserted(long rows) {
        return new Tally(rows, 0, 0);
    }

    public Tally plus(Tally other) {
        return new Tally(inserted + other.inserted, updated + other.updated, unmatched + other.unmatched);
    }

    public long total() {
        return inserted + updated + unmatched;
    }
}
