package dev.partita.worker.internal;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.ledger.sql.LedgerPools;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.model.Throughput;
import dev.partita.internal.node.NodeCondition;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.AttemptRunner;
import dev.partita.worker.internal.attempt.JobScopes;
import dev.partita.worker.internal.attempt.SharedTransaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Runs a limited number of attempts at a time. Short partitions are claimed in batches, so some wait in a backlog. One
 * that waits there too long is handed back, so that a worker with a free slot can take it.
 */
public final class Slots {

    private static final Logger log = LoggerFactory.getLogger(Slots.class);

    /** A worker claims as many partitions at once as it finishes in this time. */
    private static final double LOOKAHEAD_SECONDS = 0.1;

    private static final int MAX_CLAIM_BATCH = 250;
    private static final Duration MAX_BACKLOG_WAIT = Duration.ofMillis(500);
    private static final Duration MAX_WAIT_FOR_SHARED_COMMIT = Duration.ofSeconds(5);
    private static final Duration SUSPECT_DELAY = Duration.ofMillis(500);

    private final AttemptRunner runner;
    private final JobScopes jobs;
    private final OutcomeRecorder recorder;
    private final NodeCondition condition;
    private final int connections;
    private final ExecutorService threads;
    private final Throughput throughput = new Throughput();

    /** The attempts that have been claimed and wait for a slot, in order. */
    private final Deque<Attempt> backlog = new ArrayDeque<>();

    /** Each slot's attempt, with those that have run before it in the same transaction and wait for its commit. */
    private final Map<Attempt, List<Attempt>> running = new HashMap<>();

    private int size;
    private boolean open;
    private boolean drained;
    private long endedAt = System.nanoTime();

    Slots(
            AttemptRunner runner,
            JobScopes jobs,
            OutcomeRecorder recorder,
            NodeCondition condition,
            BatchRepository batch,
            WorkerProperties properties) {
        this.condition = condition;
        this.runner = runner;
        this.jobs = jobs;
        this.recorder = recorder;

        this.connections = LedgerPools.sizeOf(batch.dataSource()).orElse(Integer.MAX_VALUE);
        CustomizableThreadFactory factory = new CustomizableThreadFactory("partita-slot-");
        factory.setDaemon(true);
        this.threads = Executors.newCachedThreadPool(factory);
        resize(properties.concurrency());
    }

    /** Sets the number of slots. Each needs a connection, so more slots than connections would only wait. */
    public synchronized void resize(int wanted) {
        if (wanted > connections) {
            log.warn(
                    "Running {} slots, not {}, because the JobRepository's connection pool has no more connections. Raise spring.datasource.hikari.maximum-pool-size.",
                    connections,
                    wanted);
        }
        size = Math.min(wanted, connections);
        fillFreeSlots();
    }

    public synchronized void open() {
        open = true;
        notifyAll();
    }

    /** Takes no more work, for a shutdown, and asks what runs to end at its next checkpoint. */
    public synchronized void close() {
        open = false;
        handBackAndStopAll();
    }

    /** Like {@link #close()}, but at an operator's request. Passing false makes the worker accept work again. */
    public synchronized void drain(boolean drain) {
        drained = drain;
        if (drain) {
            handBackAndStopAll();
        }
        notifyAll();
    }

    public synchronized boolean isAccepting() {
        return open && !drained;
    }

    public synchronized int size() {
        return size;
    }

    public synchronized int free() {
        return isAccepting() ? size - running.size() - backlog.size() : 0;
    }

    public synchronized List<Attempt> running() {
        return List.copyOf(running.keySet());
    }

    /** Returns how many partitions to claim at once. */
    public int claimBatchSize() {
        return (int) Math.max(1, Math.min(MAX_CLAIM_BATCH, throughput.perSecond() * LOOKAHEAD_SECONDS));
    }

    /** Tells whether partitions end so often that a short backlog will be gone in a moment. */
    public boolean shouldPrefetch() {
        return claimBatchSize() > 1;
    }

    public synchronized boolean hasRoomFor(int count) {
        return free() > 0 || (isAccepting() && count > 1 && backlog.size() < count && shouldPrefetch());
    }

    public synchronized boolean hadFreeSlotWithin(Duration time) {
        return free() > 0 || (isAccepting() && System.nanoTime() - endedAt < time.toNanos());
    }

    public synchronized boolean awaitRoomFor(int count, Duration timeout) {
        return await(() -> hasRoomFor(count), timeout);
    }

    public synchronized boolean awaitIdle(Duration timeout) {
        return await(running::isEmpty, timeout);
    }

    /** Keeps one suspect partition per worker, so that a crash counts against that one alone. */
    public synchronized void add(List<Claim> claims) {
        for (Claim claim : claims) {
            if (claim.failureCounts().suspect()
                    && Stream.concat(running.keySet().stream(), backlog.stream())
                            .anyMatch(attempt -> attempt.claim().failureCounts().suspect())) {
                recorder.handBack(claim, SUSPECT_DELAY);
            } else {
                backlog.add(new Attempt(claim));
            }
        }
        fillFreeSlots();
    }

    /** Hands back the attempts that have not started and match. */
    public synchronized void handBack(Predicate<Attempt> which) {
        for (Iterator<Attempt> all = backlog.iterator(); all.hasNext(); ) {
            Attempt attempt = all.next();
            if (which.test(attempt)) {
                all.remove();
                recorder.handBack(attempt.claim(), Duration.ZERO);
            }
        }
    }

    public void handBackStale() {
        boolean prefetching = shouldPrefetch();
        long timeout = (prefetching ? MAX_BACKLOG_WAIT : MAX_BACKLOG_WAIT.dividedBy(4)).toNanos();
        handBack(attempt -> System.nanoTime() - attempt.claimedAt() > timeout);
    }

    /** Such an attempt is not short after all, or waits on another connection for a lock of its own transaction. */
    public synchronized boolean holdsUpOthers(Attempt attempt) {
        return !running.getOrDefault(attempt, List.of()).isEmpty() && attempt.hasRunFor(MAX_WAIT_FOR_SHARED_COMMIT);
    }

    /** Ends an attempt without waiting for its step, and gives its slot to the next. */
    public void cancel(Attempt attempt, Ending ending) {
        synchronized (this) {
            List<Attempt> earlier = running.remove(attempt);
            if (earlier == null) {
                return;
            }
            attempt.cancel();
            earlier.forEach(other -> recorder.record(other.claim(), other.returned(), false));
            recorder.record(attempt.claim(), ending, true);
            fillFreeSlots();
        }
        log.warn(
                "Cancelled attempt {} at partition {}: {}",
                attempt.claim().key().number(),
                attempt.claim().key().partition(),
                ending.failure() == null ? ending.outcome() : ending.failure().summary());
        attempt.relayStop();
    }

    private void handBackAndStopAll() {
        handBack(attempt -> true);
        // Without failover a partition may not move to another worker, so it is left to finish here.
        running.keySet().stream()
                .filter(attempt -> attempt.policy().failover().enabled())
                .forEach(attempt -> attempt.stop(Outcome.DRAINED));
    }

    private void fillFreeSlots() {
        if (!isAccepting()) {
            handBack(attempt -> true);
        }
        for (Attempt next = startNext(); next != null; next = startNext()) {
            Attempt first = next;
            try {
                threads.execute(() -> work(first));
            } catch (Error noThread) {
                condition.breakDown(noThread);
                throw noThread;
            }
        }
        notifyAll();
    }

    private @Nullable Attempt startNext() {
        Attempt next = running.size() < size ? backlog.poll() : null;
        if (next != null) {
            next.start();
            running.put(next, new ArrayList<>(0));
        }
        return next;
    }

    /** A step's failure is its attempt's ending. If anything else is thrown, it is unknown what became of the slot. */
    private void work(Attempt first) {
        try (JobScopes.OnThread scope = jobs.new OnThread()) {
            for (Attempt attempt = first; attempt != null; ) {
                SharedTransaction shared = runner.transactionToShare(attempt);
                attempt = shared != null && nextMayShareWith(attempt)
                        ? runSharing(scope, shared, attempt)
                        : finish(attempt, Map.of(attempt, runner.run(attempt, scope, null)));
            }
        } catch (Throwable e) {
            condition.breakDown(e);
        }
    }

    /** Runs attempts in one transaction, and returns the slot's next one. */
    private @Nullable Attempt runSharing(JobScopes.OnThread scope, SharedTransaction shared, Attempt first) {
        Attempt last = first;
        for (Attempt next = first; next != null; next = shared.hasRoom() ? passSlotOn(last) : null) {
            last = next;
            shared.add(last, runner.run(last, scope, shared));
        }
        return finish(last, shared.end(last.claim()));
    }

    private synchronized boolean nextMayShareWith(Attempt attempt) {
        Attempt next = backlog.peek();
        return next != null
                && next.mayShareTransaction()
                && next.claim().settings().plan() == attempt.claim().settings().plan()
                && next.claim().jobExecutionId() == attempt.claim().jobExecutionId();
    }

    /** Gives an attempt's slot to the next one, if that can join its transaction. */
    private synchronized @Nullable Attempt passSlotOn(Attempt attempt) {
        List<Attempt> earlier = nextMayShareWith(attempt) ? running.remove(attempt) : null;
        if (earlier == null) {
            return null;
        }
        earlier.add(attempt);
        Attempt next = requireNonNull(backlog.poll());
        next.start();
        running.put(next, earlier);
        notifyIfBacklogIsLow();
        return next;
    }

    /**
     * Frees an attempt's slot, and returns the next attempt for it.
     *
     * @param endings of all attempts of its transaction; none if that was shared and has rolled back
     */
    private synchronized @Nullable Attempt finish(Attempt attempt, Map<Attempt, Ending> endings) {
        List<Attempt> earlier = running.remove(attempt);
        if (earlier == null) {
            return null;
        }
        if (endings.isEmpty()) {
            earlier.add(attempt);
            earlier.forEach(Attempt::runAgainAlone);
            earlier.forEach(backlog::addFirst);
            fillFreeSlots();
            return null;
        }
        throughput.add(endings.size());
        endedAt = System.nanoTime();
        Attempt next = startNext();
        endings.forEach((ended, ending) -> recorder.record(ended.claim(), ending, backlog.size() == 0));
        notifyIfBacklogIsLow();
        return next;
    }

    private void notifyIfBacklogIsLow() {
        if (backlog.size() <= size || backlog.size() % size == 0) {
            notifyAll();
        }
    }

    private boolean await(BooleanSupplier condition, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (!condition.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
