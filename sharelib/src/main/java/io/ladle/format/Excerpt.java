package io.ladle.format;

/**
 * A record, found again in its file.
 *
 * @param place such as "line 35000" or "row 12"
 * @param content a text file's own bytes for it, without the terminator; for other formats, its values as a CSV line
 */
public record Excerpt(String place, byte[] content) {}
