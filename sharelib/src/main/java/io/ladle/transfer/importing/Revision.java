package io.ladle.transfer.importing;

import io.ladle.state.Delivery;
import io.ladle.transfer.dataset.write.WriteResult;
import java.io.IOException;
import java.util.List;

/**
 * What a publication does to the files that the target has.
 *
 * @param rewritten files of rows that the target had already, which are published beside the imported ones
 * @param superseded the target's files that go
 * @param precondition is checked when no other run can change the target any more
 */
public record Revision(WriteResult rewritten, List<String> superseded, Precondition precondition) {
    /** Prevents the commit by throwing. */
    public interface Precondition {
        void check() throws IOException;
    }

    /** Of the published files, those with imported rows. The rewritten ones come last, but for the empty. */
    List<Delivery.File> imported(List<Delivery.File> published) {
        long others = rewritten.files().stream().filter(file -> file.rows() > 0).count();
        return published.subList(0, published.size() - (int) others);
    }
}
