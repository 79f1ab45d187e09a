package dev.partita.testkit;

import dev.partita.internal.ledger.query.PartitionSearch;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The loss of one partition's worker, for {@link PartitaTester#run} to bring about. Afterwards it tells what became of
 * the partition.
 *
 * <p>The worker is lost at the worst moment: the next chunk, if there is one, has been read, processed and written, but
 * not committed. The attempt ends as {@code LOST}, that chunk is rolled back, and the step's failover settings decide
 * what follows. Other partitions go on, as if they ran on other workers. Each call of a tasklet counts as a chunk.
 */
public final class WorkerLoss {

    private final int chunks;
    private final @Nullable String wanted;
    private final boolean freezes;
    private volatile @Nullable Aftermath aftermath;

    private record Aftermath(String partition, List<PartitionSearch.Attempt> attempts) {}

    private WorkerLoss(int chunks, @Nullable String wanted, boolean freezes) {
        Assert.isTrue(chunks >= 0, "The number of chunks is %d, but must be 0 or more".formatted(chunks));
        this.chunks = chunks;
        this.wanted = wanted;
        this.freezes = freezes;
    }

    /** Strikes the first partition that has committed so many chunks in this launch, and is about to store more. */
    public static WorkerLoss afterChunk(int chunks) {
        return new WorkerLoss(chunks, null, false);
    }

    /** Like {@link #afterChunk(int)}, but spares all partitions but that of the given name. */
    public static WorkerLoss afterChunk(int chunks, String partitionName) {
        return new WorkerLoss(chunks, partitionName, false);
    }

    /**
     * Returns a loss in which the worker freezes instead, as in a long pause, just as it begins its next chunk. It thaws
     * once the run has ended without it, and goes on as if it still had the partition, until the fence refuses it.
     * {@link PartitaTester#run} waits for that, so your test sees whatever it has written meanwhile.
     */
    public WorkerLoss byFreezing() {
        return new WorkerLoss(chunks, wanted, true);
    }

    /** Returns the name of the partition that was struck. */
    public String partitionName() {
        return aftermath().partition();
    }

    /**
     * Returns how each attempt at that partition ended, oldest first: {@code LOST}, {@code COMPLETED}, {@code FAILED}
     * or {@code STOPPED}.
     */
    public List<String> outcomes() {
        return aftermath().attempts().stream()
                .map(attempt -> String.valueOf(attempt.outcome()))
                .toList();
    }

    /** Returns how many written items each attempt at that partition committed, oldest first. */
    public List<Long> writeCounts() {
        return aftermath().attempts().stream()
                .map(attempt -> attempt.counts().written())
                .toList();
    }

    @Override
    public String toString() {
        return (freezes ? "the freezing" : "the loss") + " of a worker after chunk " + chunks
                + (wanted == null ? "" : " of partition '" + wanted + "'");
    }

    boolean freezes() {
        return freezes;
    }

    boolean isDue(String partition, int committed) {
        return committed >= chunks && (wanted == null || wanted.equals(partition));
    }

    void happenedTo(String partition, List<PartitionSearch.Attempt> attempts) {
        aftermath = new Aftermath(partition, attempts);
    }

    private Aftermath aftermath() {
        Aftermath known = aftermath;
        if (known == null) {
            throw new IllegalStateException("No run has met %s. Pass it to PartitaTester.run.".formatted(this));
        }
        return known;
    }
}
