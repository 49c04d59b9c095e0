package io.ladle.transfer.destination;

import io.ladle.state.Delivery;
import java.util.Map;

/**
 * A load that has committed.
 *
 * @param tallies what the user should hear about the values, with how many
 */
public record LoadResult(Delivery delivery, Map<String, Long> tallies) {}
