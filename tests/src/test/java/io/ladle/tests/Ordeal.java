package io.ladle.tests;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One transfer and the faults that strike it in a row: the first hits its first run, and each other the recovery from
 * the one before.
 *
 * @param bytes how much a connection carries before a fault strikes its flow
 */
record Ordeal(Transfer transfer, Place place, List<Fault> faults, int bytes) {
    enum Place {
        LAUNCHER("<run-on>local</run-on>"),
        LAUNCHER_STAGED("<run-on>local</run-on><route>staged</route>"),
        YARN("<run-on>yarn</run-on>");

        final String flags;

        Place(String flags) {
            this.flags = flags;
        }
    }

    static Ordeal of(Transfer transfer, Place place, Fault... faults) {
        return new Ordeal(transfer, place, List.of(faults), 100_000);
    }

    /** Shuffled ordeals in which every transfer meets each fault that can strike it once. */
    static List<Ordeal> deck(Random random) {
        List<Ordeal> deck = new ArrayList<>();
        for (Transfer transfer : Transfer.values()) {
            List<Fault> faults = new ArrayList<>(Stream.of(Fault.values())
                    .filter(fault -> fault.canStrike(transfer))
                    .toList());
            Collections.shuffle(faults, random);
            List<Ordeal> ordeals = new ArrayList<>();
            for (Fault last : faults.stream().filter(Fault::comesLast).toList()) {
                Place place = place(transfer, last, random);
                ordeals.add(new Ordeal(transfer, place, List.of(last), 40_000 + random.nextInt(100_000)));
            }
            for (Fault fault : faults.stream().filter(any -> !any.comesLast()).toList()) {
                do {
                    Collections.shuffle(ordeals, random);
                } while (!ordeals.get(0).canBeginWith(fault));
                ordeals.set(0, ordeals.get(0).beginningWith(fault));
            }
            deck.addAll(ordeals);
        }
        Collections.shuffle(deck, random);
        return deck;
    }

    private static Place place(Transfer transfer, Fault last, Random random) {
        if (last.needsYarn() || (transfer.canHaveTasks() && last != Fault.LATE_LAUNCHER && random.nextInt(5) == 0)) {
            return Place.YARN;
        }
        boolean canStage = transfer.canHaveTasks() && !transfer.isImport();
        return last == Fault.RESTART_AFTER_STAGING || (canStage && random.nextInt(3) == 0)
                ? Place.LAUNCHER_STAGED
                : Place.LAUNCHER;
    }

    private boolean canBeginWith(Fault fault) {
        Fault last = faults.get(faults.size() - 1);
        return (place == Place.YARN || !fault.needsYarn())
                && fault.moment.compareTo(last.moment) <= 0
                // YARN gives a launcher two attempts, and a late one needs a successor.
                && !(fault == Fault.KILL_LAUNCHER && last == Fault.LATE_LAUNCHER);
    }

    /** Faults keep the order of their moments, because a retry of {@code migrate} has no rows that flow. */
    private Ordeal beginningWith(Fault fault) {
        List<Fault> more = Stream.concat(Stream.of(fault), faults.stream())
                .sorted(Comparator.comparing(any -> any.moment))
                .toList();
        return new Ordeal(transfer, place, more, bytes);
    }

    Ordeal limitedTo(int count) {
        return new Ordeal(transfer, place, faults.stream().limit(count).toList(), bytes);
    }

    @Override
    public String toString() {
        return transfer + " in " + place + ", held at " + bytes + " bytes, " + faults;
    }
}
