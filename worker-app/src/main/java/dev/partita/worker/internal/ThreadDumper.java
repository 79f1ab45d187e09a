package dev.partita.worker.internal;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.node.DumpTable;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.model.Failure;
import dev.partita.worker.internal.attempt.Attempt;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Answers requests for a thread dump. It looks for them only when a heartbeat has said that there are some. */
final class ThreadDumper implements BackgroundLoop.Owner {

    private static final int MAX_FRAMES = 200;
    private static final int MAX_LENGTH = 2_000_000;

    private final DumpTable dumps;
    private final AttemptTable.Claimant worker;
    private final Slots slots;
    private final AtomicBoolean asked = new AtomicBoolean();
    private final BackgroundLoop loop = BackgroundLoop.every(Duration.ofHours(1), "thread dumper", this::answer);

    ThreadDumper(DumpTable dumps, AttemptTable.Claimant worker, Slots slots) {
        this.dumps = dumps;
        this.worker = worker;
        this.slots = slots;
    }

    void answerSoon() {
        asked.set(true);
        loop.wake();
    }

    @Override
    public List<BackgroundLoop> loops() {
        return List.of(loop);
    }

    private void answer() {
        if (asked.getAndSet(false)) {
            dumps.unanswered(worker.node()).forEach(request -> dumps.answer(request.id(), dump(request.partition())));
        }
    }

    private String dump(long partition) {
        Map<Long, Long> partitionsByThread = new HashMap<>();
        for (Attempt attempt : slots.running()) {
            Thread thread = attempt.thread();
            if (thread != null) {
                partitionsByThread.put(thread.getId(), attempt.claim().key().partition());
            }
        }
        List<ThreadInfo> threads =
                Arrays.asList(ManagementFactory.getThreadMXBean().dumpAllThreads(true, false, MAX_FRAMES));
        threads.sort(Comparator.comparing(
                        (ThreadInfo thread) -> !Objects.equals(partitionsByThread.get(thread.getThreadId()), partition))
                .thenComparing(thread -> !partitionsByThread.containsKey(thread.getThreadId()))
                .thenComparing(ThreadInfo::getThreadName));
        StringBuilder text = new StringBuilder("Worker '%s' at %s\n".formatted(worker.name(), Instant.now()));
        if (!partitionsByThread.containsValue(partition)) {
            text.append("No thread is running partition %d at this moment.\n".formatted(partition));
        }
        threads.forEach(thread -> describe(thread, partitionsByThread.get(thread.getThreadId()), text));
        return Failure.storable(text.toString(), MAX_LENGTH);
    }

    /** Writes a thread's whole stack. {@link ThreadInfo#toString()} would stop after eight frames. */
    private static void describe(ThreadInfo thread, @Nullable Long partition, StringBuilder text) {
        text.append("\n\"%s\" #%d %s".formatted(thread.getThreadName(), thread.getThreadId(), thread.getThreadState()));
        if (thread.getLockName() != null) {
            text.append(" on ").append(thread.getLockName());
        }
        if (thread.getLockOwnerName() != null) {
            text.append(" held by \"%s\"".formatted(thread.getLockOwnerName()));
        }
        text.append(partition == null ? "\n" : " (partition %d)\n".formatted(partition));
        StackTraceElement[] frames = thread.getStackTrace();
        for (int depth = 0; depth < frames.length; depth++) {
            text.append("\tat ").append(frames[depth]).append('\n');
            for (MonitorInfo monitor : thread.getLockedMonitors()) {
                if (monitor.getLockedStackDepth() == depth) {
                    text.append("\t- locked ").append(monitor).append('\n');
                }
            }
        }
    }
}
