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
    KILL_BROKER(1),
    KILL_DATABASE(2);

    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    static Fault pick(Random random) {
        List<Fault> hat = Stream.of(values())
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        return hat.get(random.nextInt(hat.size()));
    }

    boolean hits(String role) {
        return name().endsWith(role.toUpperCase(Locale.ROOT));
    }

    boolean hitsWorker() {
        return hits("worker");
    }
}
