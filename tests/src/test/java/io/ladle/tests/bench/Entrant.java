package io.ladle.tests.bench;

/**
 * One program's way through a race.
 *
 * @param work what is timed
 * @param check proves afterwards that every row arrived
 */
record Entrant(String name, Role role, Step work, Step check) {
    enum Role {
        LADLE,
        PEER,
        /** The database's own client, which shows what the server allows. It gives none of Ladle's guarantees. */
        CEILING
    }

    static Entrant ladle(Step work, Step check) {
        return new Entrant("Ladle", Role.LADLE, work, check);
    }

    static Entrant peer(String name, Step work, Step check) {
        return new Entrant(name, Role.PEER, work, check);
    }

    static Entrant ceiling(String name, Step work, Step check) {
        return new Entrant(name, Role.CEILING, work, check);
    }
}
