package dev.partita.worker.internal.claim;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.model.Claim;
import dev.partita.internal.node.Heartbeat;
import dev.partita.worker.internal.execute.Slots;
import dev.partita.worker.internal.report.HeldClaims;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** Claims partitions when the slots have room for them, and passes them to the slots. One thread claims at a time. */
public final class PartitionClaimer {

    private final AttemptTable attempts;
    private final AttemptTable.Claimant claimant;
    private final Heartbeat heartbeat;
    private final Slots slots;
    private final HeldClaims claims;
    private final Lock turn = new ReentrantLock(true);

    PartitionClaimer(
            Ledger ledger, AttemptTable.Claimant claimant, Heartbeat heartbeat, Slots slots, HeldClaims claims) {
        this.attempts = ledger.attempts();
        this.claimant = claimant;
        this.heartbeat = heartbeat;
        this.slots = slots;
        this.claims = claims;
    }

    boolean isConnected() {
        return heartbeat.holdsLease() && heartbeat.failure() == null;
    }

    /** Claims the requested partitions. Returns how many it got, or nothing if the slots had no room in time. */
    OptionalInt claim(long[] partitions, Duration patience) {
        return whenRoomFor(partitions.length, patience, token -> attempts.claim(claimant, token, partitions));
    }

    /**
     * Claims as many due partitions as the slots can start soon. Returns how many it got, or nothing if the slots had
     * no room in time.
     */
    OptionalInt claimDue(Duration patience) {
        int claimBatchSize = slots.claimBatchSize();
        return whenRoomFor(
                claimBatchSize,
                patience,
                token -> attempts.claimDue(
                        claimant, token, slots.shouldPrefetch() ? claimBatchSize : Math.max(1, slots.free())));
    }

    private OptionalInt whenRoomFor(int count, Duration patience, Function<UUID, List<Claim>> claim) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (isConnected() && slots.awaitRoomFor(count, Duration.ofNanos(deadline - System.nanoTime()))) {
            turn.lock();
            try {
                if (slots.hasRoomFor(count)) {
                    List<Claim> won = claims.make(claim);
                    slots.add(won);
                    return OptionalInt.of(won.size());
                }
            } finally {
                turn.unlock();
            }
        }
        return OptionalInt.empty();
    }
}
