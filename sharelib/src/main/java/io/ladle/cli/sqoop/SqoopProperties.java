package io.ladle.cli.sqoop;

import io.ladle.cli.sqoop.SqoopFlags.Treatment;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The properties that make Sqoop do something which Ladle does not. The others are read where they matter, or tune
 * what Ladle does another way.
 */
public final class SqoopProperties {
    /** @param harmless the ending of a value that asks for nothing, such as Sqoop's default */
    public record Entry(String name, String harmless, Treatment treatment, String reason) {}

    public static final List<Entry> ENTRIES = List.of(
            new Entry(
                    "org.apache.sqoop.credentials.loader.class",
                    ".FilePasswordLoader",
                    Treatment.REFUSED,
                    "Ladle decrypts no password files. Use \"hadoop credential create\" and --password-alias."),
            new Entry(
                    "sqoop.job.data.publish.class",
                    ".SqoopJobDataPublisher",
                    Treatment.NOTED,
                    "That hook is not called. --json and the action's data say what a run did."),
            new Entry(
                    "sqoop.bigdecimal.format.string",
                    "true",
                    Treatment.NOTED,
                    "It applies to text files. Where Avro and Parquet hold a decimal as a string, that has no exponent."),
            new Entry(
                    "sqoop.mysql.export.sleep.ms",
                    "0",
                    Treatment.NOTED,
                    "An export does not pause. --max-rows-per-second limits its pace."));

    private SqoopProperties() {}

    /** Returns what the user should know, or refuses. */
    public static List<String> check(Configuration conf) {
        List<String> notes = new ArrayList<>();
        for (Entry entry : ENTRIES) {
            String value = conf.getTrimmed(entry.name(), "");
            String lastName = value.substring(Math.max(0, value.lastIndexOf('.')));
            if (value.isEmpty() || lastName.equals(entry.harmless())) {
                continue;
            }
            if (entry.treatment() == Treatment.REFUSED) {
                throw Refusals.of(entry.name(), entry.reason());
            }
            notes.add(entry.name() + ": " + entry.reason());
        }
        return notes;
    }
}
