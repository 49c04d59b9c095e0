package io.ladle.cli;

import io.ladle.store.Json;
import io.ladle.transfer.Report;
import java.util.Objects;
import org.apache.hadoop.util.VersionInfo;
import picocli.CommandLine.Command;

@Command(name = "version", description = "Print the versions of Ladle, Hadoop and Java.")
final class VersionTool implements Tool {
    @Override
    public Report run(Call call) {
        String ladle = Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unpackaged");
        String hadoop = VersionInfo.getVersion();
        String java = System.getProperty("java.version");
        return new Report(
                "Ladle " + ladle + " (Hadoop " + hadoop + ", Java " + java + ")",
                Json.object().put("version", ladle).put("hadoop", hadoop).put("java", java));
    }
}
