package io.ladle.state;

/**
 * How a load left its directory, so that its next run can know that directory again, wherever it has been moved.
 *
 * @param id the manifest's; empty if there is none
 * @param listing a digest of the files' names and sizes
 * @param layout a digest of the columns and of how they are spelled
 */
public record DatasetMark(String id, long generation, String listing, String layout) {
    /** The user has vouched for whichever directory comes next. */
    public static final DatasetMark ANY = new DatasetMark("", 0, "any", "");

    /** Whether a directory with that mark is this one, as it was left or as later commits have made it. */
    public boolean isContinuedBy(DatasetMark found) {
        return equals(ANY)
                || listing.equals(found.listing)
                || (!id.isEmpty() && id.equals(found.id) && generation <= found.generation);
    }

    /** For a load whose rows lie in several places or were taken away, so that no one directory has them all. */
    public DatasetMark scattered() {
        return new DatasetMark("", 0, "scattered", layout);
    }
}
