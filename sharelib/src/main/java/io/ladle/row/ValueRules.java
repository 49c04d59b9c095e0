package io.ladle.row;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;

/**
 * What the user has settled about values that change shape on their way.
 *
 * @param zone the zone in which an instant is written, and in which text with no offset is read as one
 */
public record ValueRules(ZoneId zone, Set<Loss> allowedLosses) implements Serializable {
    public static final ValueRules STRICT = new ValueRules(ZoneOffset.UTC, Set.of());

    public ValueRules {
        allowedLosses = Set.copyOf(allowedLosses);
    }

    public boolean allows(Loss loss) {
        return allowedLosses.contains(loss);
    }
}
