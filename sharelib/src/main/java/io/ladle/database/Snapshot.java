package io.ladle.database;

import java.io.Serializable;

/**
 * A point in time.
 *
 * @param token what another connection needs to read from it, such as an exported snapshot's id or an SCN; empty where
 *     connections cannot share one
 */
public record Snapshot(String token) implements Serializable {
    public static final Snapshot UNSHARED = new Snapshot("");

    public boolean isShared() {
        return !token.isEmpty();
    }
}
