package io.ladle.format.typed;

import static io.ladle.format.typed.StoredTypes.SECONDS_A_DAY;

import io.ladle.row.HybridCalendar;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Brings the old dates of a file into the proleptic calendar, so that they keep the names that their writer meant. */
public final class FileCalendar {
    public static final FileCalendar PROLEPTIC = new FileCalendar(null, null, ZoneOffset.UTC);

    /** 1900-01-02. Until 1900, Java's two families of time classes disagree on the offsets of zones. */
    private static final long FIRST_AGREED_SECOND = -2_208_902_400L;

    private final @Nullable HybridCalendar inUtc;
    private final @Nullable HybridCalendar inZone;
    private final ZoneId zone;

    private FileCalendar(@Nullable HybridCalendar inUtc, @Nullable HybridCalendar inZone, ZoneId zone) {
        this.inUtc = inUtc;
        this.inZone = inZone;
        this.zone = zone;
    }

    static FileCalendar hybrid(ZoneId zone) {
        return new FileCalendar(new HybridCalendar(ZoneOffset.UTC), new HybridCalendar(zone), zone);
    }

    public long day(long stored) {
        return inUtc == null || stored >= HybridCalendar.FIRST_GREGORIAN_DAY
                ? stored
                : inUtc.wallClock(stored * SECONDS_A_DAY) / SECONDS_A_DAY;
    }

    public long instant(long storedSeconds) {
        return inZone == null || storedSeconds >= FIRST_AGREED_SECOND
                ? storedSeconds
                : LocalDateTime.ofEpochSecond(inZone.wallClock(storedSeconds), 0, ZoneOffset.UTC)
                        .atZone(zone)
                        .toEpochSecond();
    }
}
