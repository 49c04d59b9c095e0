package io.ladle.transfer.dataset.write;

import java.io.Serializable;

/**
 * A finished file in a workspace.
 *
 * @param name its name there
 * @param directory where it belongs, relative to the target; empty for the target itself
 */
public record WrittenFile(String name, String directory, long rows, long bytes) implements Serializable {}
