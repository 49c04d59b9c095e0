package io.ladle.state;

import io.ladle.store.Digests;

/**
 * What a run's identity stood for, as digests. The same identity with other work is no retry.
 *
 * @param server the database's address and schema
 * @param request the rows, the columns and their types, the format and the target
 */
public record Work(String server, String request) {
    public String digest() {
        return Digests.of(server, request);
    }
}
