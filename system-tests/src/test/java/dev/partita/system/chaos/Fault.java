package dev.partita.system.chaos;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** What can happen to the cluster. */
enum Fault {
    KILL_WORKER(3),
    FREEZE_WORKER(3),
    TERMINATE_WORKER(1),
    KILL_MANAGER(2),
    FREEZE_MANAGER(3),
    TERMINATE_MANAGER(1),
    /** One node of the broker, which is all of it if it has only one. */
    KILL_BROKER(2),
    RESTART_DATABASE(1),
    /** The primary crashes, and its synchronous standby is promoted. */
    PROMOTE_STANDBY(1),
    /** The same, but the primary freezes, so that its connections stay open and say nothing. */
    SILENCE_PRIMARY(1),
    READ_ONLY(1),
    LOCK_TABLE(1),
    /** Nothing passes between the nodes and the database for a while. */
    DROP_PACKETS(1),
    /** One of the business databases. */
    CRASH_BUSINESS_DATABASE(2),
    /** All connections to one of the business databases break, some in the middle of a commit. */
    CUT_BUSINESS_CONNECTIONS(2);

    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    static Fault pick(Random random, boolean hasStandby) {
        List<Fault> weighted = Stream.of(values())
                .filter(fault -> fault.isPossible(hasStandby))
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        return weighted.get(random.nextInt(weighted.size()));
    }

    boolean isPossible(boolean hasStandby) {
        return hasStandby || (this != PROMOTE_STANDBY && this != SILENCE_PRIMARY);
    }

    boolean hits(String role) {
        return name().endsWith(role.toUpperCase(Locale.ROOT));
    }

    boolean hitsDatabase() {
        return !hits("worker") && !hits("manager") && !hits("broker");
    }

    boolean hitsWorker() {
        return hits("worker");
    }
}
