package io.ladle.cli.jobs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.cli.Call;
import io.ladle.cli.Tool;
import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.cli.sqoop.Flag;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import io.ladle.state.JobStore;
import io.ladle.store.Json;
import io.ladle.transfer.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "metastore",
        description = "Prepare and inspect a directory of saved jobs, or copy Sqoop's jobs into it.")
public final class MetastoreTool implements Tool {
    @Mixin
    MetastoreFlag metastore;

    @Option(
            names = "--copy",
            description = "Copy the jobs and last values of the Sqoop metastore that --connect names.")
    boolean copy;

    @Mixin
    ConnectionFlags connection;

    @Override
    public Report run(Call call) throws IOException {
        if (Flag.isAmong(call.flags(), "--shutdown")) {
            return Report.of("A metastore is a directory, so there is no server to stop.");
        }
        if (!copy && Flag.isAmong(call.flags(), "--connect")) {
            throw new UsageException("--connect names the metastore of Sqoop's for --copy. Ladle's is --meta-connect.");
        }
        JobStore store = metastore.open(call);
        store.prepare();
        if (copy) {
            copyInto(store, call);
        }
        return describe(store, call);
    }

    /** A job that is here already may have moved on, so it is never overwritten. */
    private void copyInto(JobStore store, Call call) throws IOException {
        List<String> left = new ArrayList<>();
        for (SqoopJob job : SqoopMetastore.read(connection.connector(call).settings(), call.conf())) {
            try {
                boolean created = store.create(job.name(), JobTool.checked(job.arguments(), call));
                call.note(
                        created ? "Copied " + job.name() + "." : job.name() + " is here already, and stays as it is.");
            } catch (UsageException e) {
                left.add(job.name() + ": " + e.getMessage());
            }
        }
        if (!left.isEmpty()) {
            throw new FailureException(
                    "Copied all but " + Report.count(left.size(), "job") + ".\n  " + String.join("\n  ", left));
        }
    }

    private static Report describe(JobStore store, Call call) throws IOException {
        List<String> names = store.names();
        ObjectNode data = Json.object().put("metastore", store.directory().toString());
        ArrayNode jobs = data.putArray("jobs");
        List<String> lines = new ArrayList<>();
        lines.add("The metastore " + store.directory() + " holds " + Report.count(names.size(), "job")
                + ". It needs no server.");
        for (String name : names) {
            JobView job = JobView.of(store, name, call);
            jobs.add(job.data());
            String position = job.lastValue() == null ? "" : "last value " + job.lastValue();
            lines.add(String.format(
                            Locale.ROOT, "  %-30s %-18s %s", name, job.job().tool(), position)
                    .stripTrailing());
        }
        if (call.conf().get(MetastoreFlag.SITE_DEFAULT) == null) {
            lines.add("To make it the site's, set " + MetastoreFlag.SITE_DEFAULT + " to it in ladle-site.xml.");
        }
        return new Report(String.join("\n", lines), data);
    }
}
