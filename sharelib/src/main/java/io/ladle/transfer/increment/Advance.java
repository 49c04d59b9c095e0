package io.ladle.transfer.increment;

import io.ladle.state.Span;

/**
 * A move of the cursor.
 *
 * @param least the least key in the span that has a row
 * @param startIndex the first key covered, for people and workflows, as {@code endIndex} is the last
 * @param rows how many rows the span has if its keys are unique; negative if that is not known
 */
record Advance(Span span, String least, String startIndex, String endIndex, long rows) {}
