package io.ladle.cli.jobs;

import io.ladle.cli.Call;
import io.ladle.cli.sqoop.Refusals;
import io.ladle.state.JobStore;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which metastore. */
public final class MetastoreFlag {
    static final String SITE_DEFAULT = "ladle.meta-connect";
    private static final String SQOOP_SITE_DEFAULT = "sqoop.metastore.client.autoconnect.url";

    @Option(
            names = "--meta-connect",
            paramLabel = "DIR",
            description = "The directory of saved jobs. Default: .ladle/metastore in your home directory.")
    @Nullable
    String location;

    /** Where a script or sqoop-site.xml still names Sqoop's server, the site's directory stands in for it. */
    JobStore open(Call call) throws IOException {
        String named = location != null ? location : call.conf().get(SQOOP_SITE_DEFAULT);
        if (named == null) {
            return JobStore.ofUser(call.conf());
        }
        String directory = named.startsWith("jdbc:") ? call.conf().get(SITE_DEFAULT, named) : named;
        if (directory.startsWith("jdbc:")) {
            throw Refusals.of(
                    "A JDBC URL in " + (location != null ? "--meta-connect" : SQOOP_SITE_DEFAULT),
                    Refusals.JDBC_METASTORE);
        }
        return new JobStore(call.path(directory), call.conf());
    }
}
