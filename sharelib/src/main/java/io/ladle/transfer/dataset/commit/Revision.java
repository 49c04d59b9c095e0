package io.ladle.transfer.dataset.commit;

import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.util.List;
import java.util.Set;

/**
 * What a run wants of its target.
 *
 * @param files the new ones
 * @param manifest all but its list of files; it is written where the layout or the directory has one
 * @param superseded entries of the target that go as the new files come
 * @param forgotten files of the run's earlier delivery that are gone already, and that the new ones make up for
 */
public record Revision(
        Layout.WriteMode mode,
        List<WrittenFile> files,
        Manifest manifest,
        Set<String> superseded,
        Set<String> forgotten) {}
