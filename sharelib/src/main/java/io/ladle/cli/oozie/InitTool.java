package io.ladle.cli.oozie;

import io.ladle.cli.Call;
import io.ladle.cli.Tool;
import io.ladle.row.FailureException;
import io.ladle.transfer.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write an Oozie application from a template, ready to upload.")
public final class InitTool implements Tool {
    @Parameters(
            index = "0",
            paramLabel = "TEMPLATE",
            description = "chunked-import, partition-load, shard-load, export or pipeline.")
    String template;

    @Parameters(index = "1", paramLabel = "DIR", description = "A local directory. No file in it is overwritten.")
    Path directory;

    @Override
    public Report run(Call call) throws IOException {
        Map<String, String> files = Template.named(template).files();
        for (String file : files.keySet()) {
            if (Files.exists(directory.resolve(file), LinkOption.NOFOLLOW_LINKS)) {
                throw new FailureException(directory.resolve(file) + " exists. Name another directory.");
            }
        }
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path target = directory.resolve(file.getKey()).toAbsolutePath();
            Files.createDirectories(target.getParent());
            try (InputStream content = InitTool.class.getResourceAsStream(file.getValue())) {
                Files.copy(content, target);
            }
        }
        return Report.of(
                """
                Wrote %1$s to %2$s. Next:
                  1. Edit %3$s
                  2. Upload the directory to the appPath that it names, with hdfs dfs -put
                  3. oozie job -oozie URL -config %3$s -run""".formatted(String.join(", ", files.keySet()), directory, directory.resolve("job.properties")));
    }
}
