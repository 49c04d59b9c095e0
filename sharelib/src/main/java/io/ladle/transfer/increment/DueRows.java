package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.state.Cursor;
import io.ladle.state.Moment;
import io.ladle.transfer.Run;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Holds a date or a timestamp against the database's clock.
 *
 * @param zone the one for values that have none, unless the server's own applies
 */
record DueRows(CheckColumn check, Increment increment, ZoneId zone, Instant now, Run run) {
    private static final ZoneOffset EARLIEST_CLOCK = ZoneOffset.ofHours(14);

    /** Leaves out the future. One row dated there would otherwise carry the mark past every change that is to come. */
    Selection of(Selection rows, Cursor cursor) throws SQLException {
        boolean lags = !increment.lag().isZero();
        if (!check.followsClock() || (increment.mode() != Increment.Mode.LASTMODIFIED && !lags)) {
            return rows;
        }
        KeyScale scale = check.scale();
        ZoneId clock = clock();
        String mark = cursor.key();
        if (mark != null
                && !scale.isBefore(mark, now.plus(Moment.LOOK_BACK).plusSeconds(EARLIEST_CLOCK.getTotalSeconds()))) {
            throw new FailureException(
                    ErrorCode.MARK_AHEAD,
                    "The last value of " + check.column().name() + " is " + mark + ", and the database's clock says "
                            + scale.at(now, clock)
                            + ", so new rows would be passed over. " + increment.wayBack());
        }
        String latest = scale.at(now.minus(increment.lag()), clock);
        if (!lags && check.least(check.above(rows, latest)).isPresent()) {
            run.note("Rows with " + check.column().name() + " after " + latest + " wait until their time comes."
                    + (check.kind() == Kind.ZONED_TIMESTAMP
                            ? ""
                            : " If its clock is not in " + clock + ", pass --time-zone."));
        }
        return check.atMost(rows, latest);
    }

    /** Where the server's zone is not known, a state can afford to take rows some hours early. */
    private ZoneId clock() throws SQLException {
        if (increment.hasChosenZone() || check.kind() == Kind.ZONED_TIMESTAMP) {
            return zone;
        }
        boolean looksBack = increment.state() != null && increment.lag().isZero();
        return check.database().source().zone().orElse(looksBack ? EARLIEST_CLOCK : zone);
    }
}
