package io.ladle.state;

import java.util.List;

/**
 * Exactly which rows a portion took, so that a rerun takes those and no others.
 *
 * @param whole spans of which it took every row
 * @param keys the side file with the runs of integer keys that it took besides
 * @param listed spans of which it took the rows in {@code rows}
 * @param rows the side file with their fingerprints
 * @param lateRows how many of all these lay behind the cursor
 */
public record Picks(List<Span> whole, String keys, List<Span> listed, String rows, long lateRows) {

    public static Picks allOf(List<Span> spans) {
        return new Picks(spans, SideFiles.NONE, List.of(), SideFiles.NONE, 0);
    }

    List<String> files() {
        return List.of(keys, rows);
    }
}
