package io.ladle.transfer.dataset.write;

import io.ladle.transfer.dataset.Layout;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/**
 * How and where one run's tasks write.
 *
 * @param largestFile the size in bytes past which a new file is started
 */
public record WriteSpec(Layout layout, Path directory, long largestFile) implements Serializable {}
