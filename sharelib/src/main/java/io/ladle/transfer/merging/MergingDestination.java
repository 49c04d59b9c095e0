package io.ladle.transfer.merging;

import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.destination.Destination;
import io.ladle.transfer.destination.DirectoryDestination;
import io.ladle.transfer.destination.DirectoryPlan;
import io.ladle.transfer.destination.LoadPlan;
import java.io.IOException;
import java.util.List;

/** A directory in which imported rows replace those with the same key. */
public record MergingDestination(DirectoryDestination directory, List<String> key) implements Destination {
    @Override
    public LoadPlan plan(Extract extract, Run run) throws IOException {
        DirectoryPlan plain = directory.plan(extract, run);
        key.forEach(plain.layout().schema()::column);
        return new MergePlan(plain, key, run);
    }
}
