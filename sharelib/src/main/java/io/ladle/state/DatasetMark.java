package io.ladle.state;

import java.util.List;

/**
 * How a load left its directory, so that its next run can know that directory again, wherever it has been moved.
 *
 * @param commit the newest token in the manifest's lineage; empty if there is none
 * @param listing a digest of the files' names, sizes and times
 * @param layout a digest of the columns and of how they are spelled
 */
public record DatasetMark(String commit, String listing, String layout) {
    /** The user has vouched for whichever directory comes next. */
    public static final DatasetMark ANY = new DatasetMark("", "any", "");

    /** Whether a directory is this one, as it was left or as later commits have made it. */
    public boolean isContinuedBy(List<String> lineage, String foundListing) {
        return equals(ANY) || lineage.contains(commit) || listing.equals(foundListing);
    }

    /** For a load whose rows lie in several places or were taken away, so that no one directory has them all. */
    public DatasetMark scattered() {
        return new DatasetMark("", "scattered", layout);
    }
}
