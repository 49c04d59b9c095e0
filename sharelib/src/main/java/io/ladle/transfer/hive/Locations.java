package io.ladle.transfer.hive;

import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.net.NetUtils;

/** Compares the places where Hive keeps rows. */
final class Locations {
    private static final int NAME_NODE_PORT = 8020;

    private Locations() {}

    /** Two buckets or two clusters are two places. One name node can go by several host names. */
    static boolean areSame(Path one, Path other) {
        URI first = one.toUri();
        URI second = other.toUri();
        if (!first.getPath().equals(second.getPath()) || !Objects.equals(first.getScheme(), second.getScheme())) {
            return false;
        }
        if (first.getAuthority() == null || second.getAuthority() == null) {
            return true;
        }
        return first.getAuthority().equalsIgnoreCase(second.getAuthority())
                || ("hdfs".equals(first.getScheme()) && nameNode(first).equals(nameNode(second)));
    }

    private static InetSocketAddress nameNode(URI location) {
        return NetUtils.createSocketAddr(location.getAuthority(), NAME_NODE_PORT);
    }
}
