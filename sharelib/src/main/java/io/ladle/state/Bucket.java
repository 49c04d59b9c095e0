package io.ladle.state;

import java.time.Instant;

/**
 * A span of keys in which each delivered row is known by its fingerprint.
 *
 * @param rows how many the database had there when it was last compared
 * @param file the side file with the fingerprints
 * @param extended when the span got its present end
 */
public record Bucket(Span span, long rows, String file, Instant begun, Moment extended, Instant compared) {}
