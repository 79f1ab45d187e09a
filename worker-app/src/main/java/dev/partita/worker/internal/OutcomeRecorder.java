package dev.partita.worker.internal;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Claim;
import dev.partita.internal.transport.Address;
import dev.partita.internal.transport.PartitionReply;
import dev.partita.internal.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/**
 * Records the ends of attempts in batches, and then replies to their managers. During a database outage it keeps them
 * and tries again.
 */
final class OutcomeRecorder {

    private static final Logger log = LoggerFactory.getLogger(OutcomeRecorder.class);
    private static final int MAX_BATCH = 500;

    /** How long endings are collected into one batch, while the worker still has a backlog to run. */
    private static final Duration BATCH_INTERVAL = Duration.ofMillis(60);

    private record Ended(Claim claim, Ending ending) {}

    private record HandedBack(Claim claim, Duration delay) {}

    private final AttemptTable attempts;
    private final Transport transport;
    private final HeldClaims claims;
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    private final Queue<HandedBack> handedBack = new ConcurrentLinkedQueue<>();
    private final BackgroundLoop loop = new BackgroundLoop("recorder", this::recordOnce);

    OutcomeRecorder(AttemptTable attempts, Transport transport, HeldClaims claims) {
        this.attempts = attempts;
        this.transport = transport;
        this.claims = claims;
    }

    BackgroundLoop loop() {
        return loop;
    }

    /**
     * Queues an ending to be recorded.
     *
     * @param urgent whether to record it at once, because the worker is running out of work and the manager sends more
     *     only after the reply
     */
    void record(Claim claim, Ending ending, boolean urgent) {
        ended.add(new Ended(claim, ending));
        if (urgent) {
            loop.wake();
        }
    }

    void handBack(Claim claim, Duration delay) {
        handedBack.add(new HandedBack(claim, delay));
        loop.wake();
    }

    void flushAtShutdown() {
        try {
            while (flush()) {
                log.debug("Recorded a last batch");
            }
        } catch (DataAccessException e) {
            log.warn("Could not record how the last attempts ended; they will be taken over: {}", e.getMessage());
        }
    }

    private Duration recordOnce() {
        flush();
        return ended.size() >= MAX_BATCH ? Duration.ZERO : BATCH_INTERVAL;
    }

    /** Tells whether there was anything to record. What cannot be recorded is kept, and this throws. */
    private synchronized boolean flush() {
        List<Claim> recorded = new ArrayList<>();
        try {
            BackgroundLoop.runEach(() -> recordEndings(recorded), () -> recordReturns(recorded));
        } finally {
            recorded.forEach(claim -> claims.release(claim.key().token()));
            Map<Long, String> managers = new HashMap<>();
            recorded.forEach(claim ->
                    managers.put(claim.settings().plan(), claim.settings().manager()));
            managers.forEach((plan, manager) -> transport.send(Address.ofManager(manager), new PartitionReply(plan)));
        }
        return !recorded.isEmpty();
    }

    private void recordEndings(List<Claim> recorded) {
        List<Ended> batch = ended.stream().limit(MAX_BATCH).toList();
        Set<AttemptKey> done = new HashSet<>();
        try {
            attempts.endEach(
                    batch.stream().map(Ended::ending).toList(),
                    (endings, open) -> endings.forEach(ending -> done.add(ending.key())));
        } finally {
            for (Ended one : batch) {
                if (done.contains(one.ending().key())) {
                    recorded.add(one.claim());
                } else {
                    ended.add(one);
                }
                ended.remove();
            }
        }
    }

    private void recordReturns(List<Claim> recorded) {
        List<HandedBack> returns = handedBack.stream().limit(MAX_BATCH).toList();
        returns.stream()
                .collect(Collectors.groupingBy(
                        HandedBack::delay,
                        Collectors.mapping(back -> back.claim().key(), Collectors.toList())))
                .forEach((delay, keys) -> attempts.handBack(keys, delay));
        returns.forEach(done -> recorded.add(handedBack.remove().claim()));
    }
}
