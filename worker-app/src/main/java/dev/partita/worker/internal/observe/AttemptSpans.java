package dev.partita.worker.internal.observe;

import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.observe.MaskedObservations;
import dev.partita.internal.secret.Mask;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.AttemptObserver;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.function.SingletonSupplier;

/** Runs attempts in spans of their run's trace. An unsampled run costs one query for each step. */
final class AttemptSpans implements AttemptObserver {

    private static final Logger log = LoggerFactory.getLogger(AttemptSpans.class);

    /** The job execution is part of the key, because a restart may start a trace for a run that had none. */
    private record Key(long plan, long jobExecution) {}

    private record Trace(TraceTable.Origin origin, Mask mask) {}

    private final Tracer tracer;
    private final String worker;
    private final int maxPartitions;
    private final ConcurrentLruCache<Key, Supplier<Optional<Trace>>> origins;

    AttemptSpans(
            Tracer tracer, TraceTable traces, String worker, TracingProperties properties, MaskedObservations masks) {
        this.tracer = tracer;
        this.worker = worker;
        this.maxPartitions = properties.maxPartitions();
        this.origins = new ConcurrentLruCache<>(
                256,
                key -> SingletonSupplier.of(() -> traces.ofPlan(key.plan())
                        .map(origin -> new Trace(origin, masks.maskOf(origin.run(), key.jobExecution())))));
    }

    @Override
    public Ending observe(Attempt attempt, Supplier<Ending> work) {
        Claim claim = attempt.claim();
        Trace trace = traceOf(claim);
        if (trace == null) {
            return work.get();
        }
        long number = claim.key().partition() - PartitionIds.of(claim.settings().plan(), 0);
        if (number <= maxPartitions || claim.key().number() > 1) {
            Span span = spanOf(claim, trace).start();
            Ending ending;
            try (Tracer.SpanInScope ignored = tracer.withSpan(span)) {
                ending = work.get();
            }
            end(span, attempt, ending, trace.mask());
            return ending;
        }
        long start = System.currentTimeMillis();
        Ending ending = work.get();
        if (ending.failure() != null) {
            Span.Builder late = spanOf(claim, trace).startTimestamp(start, TimeUnit.MILLISECONDS);
            end(late.start(), attempt, ending, trace.mask());
        }
        return ending;
    }

    private @Nullable Trace traceOf(Claim claim) {
        Key key = new Key(claim.settings().plan(), claim.jobExecutionId());
        try {
            return origins.get(key).get().orElse(null);
        } catch (DataAccessException e) {
            log.debug("Partition {} runs without a span", claim.key().partition(), e);
            return null;
        }
    }

    private Span.Builder spanOf(Claim claim, Trace trace) {
        TraceTable.Origin origin = trace.origin();
        return tracer.spanBuilder()
                .setParent(tracer.traceContextBuilder()
                        .traceId(origin.traceId())
                        .spanId(origin.spanId())
                        .sampled(true)
                        .build())
                .name("partition " + claim.settings().workerStep())
                .kind(Span.Kind.CONSUMER)
                .tag("partita.run", origin.run())
                .tag("partita.partition.id", claim.key().partition())
                .tag("partita.partition.name", trace.mask().text(claim.name()))
                .tag("partita.attempt", claim.key().number())
                .tag("partita.worker", worker);
    }

    private static void end(Span span, Attempt attempt, Ending ending, Mask mask) {
        span.tag("partita.outcome", attempt.outcomeName(ending));
        if (ending.failure() != null) {
            span.error(new AttemptFailure(mask.text(ending.failure().summary())));
        }
        span.end();
    }

    /** A span's status can be set only with a throwable, and the step's own is gone by then. */
    private static final class AttemptFailure extends RuntimeException {

        AttemptFailure(String summary) {
            super(summary, null, false, false);
        }
    }
}
