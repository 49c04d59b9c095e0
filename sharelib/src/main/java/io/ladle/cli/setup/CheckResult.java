package io.ladle.cli.setup;

import java.util.Locale;

/**
 * The result of one of the doctor's checks.
 *
 * @param remedy empty if there is nothing to do
 */
record CheckResult(Level level, String subject, String fact, String remedy) {
    enum Level {
        OK,
        /** Ladle works, but not at its best, or the check could not be made. */
        NOTE,
        MEND;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static CheckResult ok(String subject, String fact) {
        return new CheckResult(Level.OK, subject, fact, "");
    }

    static CheckResult note(String subject, String fact, String remedy) {
        return new CheckResult(Level.NOTE, subject, fact, remedy);
    }

    static CheckResult mend(String subject, String fact, String remedy) {
        return new CheckResult(Level.MEND, subject, fact, remedy);
    }

    /** Three columns, with the remedy under the fact. */
    String text() {
        String head = String.format(Locale.ROOT, "%-5s %-10s ", level.label(), subject);
        return head + (fact + "\n" + remedy).strip().replace("\n", "\n" + " ".repeat(head.length()));
    }
}
