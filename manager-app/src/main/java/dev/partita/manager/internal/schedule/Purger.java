package dev.partita.manager.internal.schedule;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.NodeId;
import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.launch.RunKeys;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;

/** Purges old runs, one short statement at a time. After each it pauses for as long as the statement took. */
@EnableConfigurationProperties(RetentionProperties.class)
public final class Purger implements BackgroundLoop.Owner {

    private static final Logger log = LoggerFactory.getLogger(Purger.class);
    private static final int BATCH = 1_000;
    private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

    private final Purge purge;
    private final RunTable runs;
    private final AuditTable audit;
    private final NodeId node;
    private final RetentionProperties ages;
    private final RunKeys keys;
    private final Queue<IntSupplier> deletions = new ArrayDeque<>();
    private final BackgroundLoop loop = new BackgroundLoop("purger", this::purgeSome);
    private @Nullable Long current;

    /** The runs that could not be deleted, as when a table of the application's refers to them. They wait for a minute. */
    private final Set<Long> refused = new HashSet<>();

    private @Nullable RuntimeException refusal;
    private long refusedAt;

    Purger(Purge purge, RunTable runs, AuditTable audit, NodeId node, RetentionProperties ages, RunKeys keys) {
        this.keys = keys;
        this.purge = purge;
        this.runs = runs;
        this.audit = audit;
        this.node = node;
        this.ages = ages;
    }

    @Override
    public List<BackgroundLoop> loops() {
        return List.of(loop);
    }

    private Duration purgeSome() {
        long start = System.nanoTime();
        if (purgeRunBatchOrPassOver() || purgeAuditBatch()) {
            return Duration.ofNanos(System.nanoTime() - start);
        }
        if (refusal != null && start - refusedAt < MAX_PAUSE.toNanos()) {
            throw refusal;
        }
        Duration idle = Stream.of(ages.retention(), ages.auditRetention(), MAX_PAUSE)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Duration pause = refused.isEmpty() ? idle : Duration.ZERO;
        refused.clear();
        refusal = null;
        return pause;
    }

    private boolean purgeRunBatchOrPassOver() {
        try {
            return purgeRunBatch();
        } catch (RuntimeException e) {
            if (Fault.isTemporary(e) || current == null || !refused.add(current)) {
                throw e;
            }
            deletions.clear();
            refusal = e;
            refusedAt = System.nanoTime();
            return true;
        }
    }

    private boolean purgeRunBatch() {
        if (deletions.isEmpty() && ages.retention() != null) {
            current = null;
            purge.markForPurge(ages.retention(), node, refused).ifPresent(run -> {
                current = run;
                log.info("Purging run {}", run);
                runs.find(run).ifPresent(found -> keys.recordKeysOf(found.job()));
                deletions.addAll(purge.deletionsOf(run, BATCH));
            });
        }
        IntSupplier deletion = deletions.peek();
        if (deletion != null && deletion.getAsInt() < BATCH) {
            deletions.remove();
        }
        return deletion != null;
    }

    private boolean purgeAuditBatch() {
        return ages.auditRetention() != null && audit.purgeSome(ages.auditRetention(), BATCH);
    }
}
