package io.ladle.cli.flags;

import io.ladle.cli.Call;
import io.ladle.format.Conventions;
import io.ladle.format.FileSettings;
import io.ladle.row.Loss;
import io.ladle.row.ValueRules;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How values are represented in files, and what may be lost on the way. */
public final class ValueFlags {
    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The zone in which instants are written, and text with no offset is read. Default: UTC.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--allow-loss",
            paramLabel = "KIND",
            split = ",",
            description = "Changes to values that are no error: rounding, time, length, range, ambiguity.")
    Set<Loss> losses = EnumSet.noneOf(Loss.class);

    @Option(
            names = "--conventions",
            paramLabel = "ladle|sqoop",
            description = "sqoop keeps Sqoop's types, the JVM's zone, no quoting and no manifest.")
    @Nullable
    Conventions conventions;

    /** The zone, if the user named one. */
    public Optional<ZoneId> zone() {
        return Optional.ofNullable(zone);
    }

    public FileSettings settings(String format, Map<String, String> options, Call call) {
        Conventions chosen =
                Objects.requireNonNullElse(conventions, call.invocation().conventions());
        ZoneId usual = chosen == Conventions.SQOOP ? ZoneId.systemDefault() : ZoneOffset.UTC;
        return new FileSettings(format, options, new ValueRules(zone().orElse(usual), losses), chosen);
    }
}
