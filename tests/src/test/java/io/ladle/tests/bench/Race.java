package io.ladle.tests.bench;

import java.util.List;

/**
 * One job, done by several programs.
 *
 * @param mustReach the least that the fastest peer's time divided by Ladle's should be
 * @param field makes the race's data, so it is called only if the race is run
 */
record Race(String name, String title, double mustReach, Setup field) {
    static final double USUAL_RATIO = 2;

    interface Setup {
        Field prepare() throws Exception;
    }

    /** @param reset comes before each timed run */
    record Field(Step reset, List<Entrant> entrants) {}
}
