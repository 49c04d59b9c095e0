package io.ladle.transfer.task;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.Serializable;
import org.apache.commons.lang3.SerializationUtils;

/** Carries objects between a job's driver and its tasks. Both run the same jar, and nothing here is stored. */
final class TaskCodec {
    private static final ObjectInputFilter OURS_ONLY = ObjectInputFilter.Config.createFilter(
            "io.ladle.**;java.lang.*;java.util.*;java.time.**;java.math.*;java.net.URI;org.apache.hadoop.fs.Path;!*");

    private TaskCodec() {}

    static byte[] encode(Serializable value) {
        return SerializationUtils.serialize(value);
    }

    static <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(OURS_ONLY);
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException("The job's tasks and its driver run different versions of Ladle", e);
        }
    }
}
