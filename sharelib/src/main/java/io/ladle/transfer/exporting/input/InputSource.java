package io.ladle.transfer.exporting.input;

import io.ladle.transfer.Run;
import java.io.IOException;

/** Where an export's files come from: a path, or a Hive table. */
public interface InputSource {
    Input find(Run run) throws IOException;
}
