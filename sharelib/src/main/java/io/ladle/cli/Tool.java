package io.ladle.cli;

import io.ladle.transfer.Report;
import java.io.IOException;

/** One of Ladle's tools, such as {@code import}: a picocli command whose fields hold its flags. */
public interface Tool {
    Report run(Call call) throws IOException;
}
