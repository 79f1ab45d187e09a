package dev.partita.manager.internal.observe;

import dev.partita.internal.background.Signal;
import dev.partita.internal.ledger.node.DumpTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.manager.internal.launch.Refusal;
import java.time.Duration;
import java.util.Optional;

/** Gets a thread dump from a worker, through the ledger. */
public final class ThreadDumps {

    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(50);

    private final DumpTable dumpTable;
    private final PartitionSearch search;

    ThreadDumps(DumpTable dumpTable, PartitionSearch search) {
        this.dumpTable = dumpTable;
        this.search = search;
    }

    /**
     * Returns the threads of the worker that runs a partition, with the partition's own first.
     *
     * @throws Refusal if the partition is not running, or its worker does not answer within a few seconds
     */
    public String of(long partitionId) {
        DumpTable dumps = dumpTable;
        long request = dumps.ask(partitionId).orElseThrow(() -> notRunning(partitionId));
        try {
            Signal pause = new Signal();
            long deadline = System.nanoTime() + TIMEOUT.toNanos();
            while (deadline - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
                pause.await(POLL);
                Optional<String> answer = dumps.answerTo(request);
                if (answer.isPresent()) {
                    return answer.get();
                }
            }
            throw Refusal.conflict(
                    "The worker of partition %d did not answer within %d seconds. It may be frozen, dead or cut off from the database."
                            .formatted(partitionId, TIMEOUT.toSeconds()));
        } finally {
            dumps.forget(request);
        }
    }

    private Refusal notRunning(long partition) {
        return search.find(partition)
                .map(item -> Refusal.conflict(
                        "Partition %d is %s, and only a running one has a thread".formatted(partition, item.status())))
                .orElseGet(() -> Refusal.notFound("There is no partition " + partition));
    }
}
