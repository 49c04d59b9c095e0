package io.ladle.transfer.exporting.input;

import io.ladle.format.FileRange;
import java.io.Serializable;

/** The unit of reading: a file, or a piece of one. */
public record Part(MappedFile file, FileRange range) implements Serializable {}
