package io.ladle.tests.bench;

import io.ladle.tests.bench.Entrant.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a race went.
 *
 * @param seconds each entrant's best wall time
 * @param failed those that ended in an error or delivered the wrong rows, and so have no time
 */
record Standing(Race race, Map<Entrant, Double> seconds, List<Entrant> failed) {
    Optional<Map.Entry<Entrant, Double>> fastest(Role role) {
        return seconds.entrySet().stream()
                .filter(entry -> entry.getKey().role() == role)
                .min(Map.Entry.comparingByValue());
    }

    /** Empty unless both Ladle and a peer finished. */
    Optional<Double> ratio() {
        return fastest(Role.PEER).flatMap(peer -> fastest(Role.LADLE).map(ladle -> peer.getValue() / ladle.getValue()));
    }
}
