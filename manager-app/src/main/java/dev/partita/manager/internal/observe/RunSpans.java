package dev.partita.manager.internal.observe;

import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.RunObserver;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Begins a run's trace at its launch, and goes on with it on whichever manager executes the run. */
record RunSpans(Tracer tracer, TraceTable traces) implements RunObserver {

    @Override
    public void acquired(OwnedRun run) {
        if (run.wasAdopted()) {
            return;
        }
        Span span = describe(tracer.nextSpan(), "launch", run).start();
        try {
            TraceContext context = span.context();
            if (Boolean.TRUE.equals(context.sampled())) {
                traces.begin(new TraceTable.Origin(run.token().run(), context.traceId(), context.spanId()));
            }
        } finally {
            span.end();
        }
    }

    @Override
    public Runnable around(OwnedRun run, Runnable job) {
        return () -> originOf(run).ifPresentOrElse(origin -> trace(run, origin, job), job);
    }

    private void trace(OwnedRun run, TraceTable.Origin origin, Runnable job) {
        TraceContext launch = tracer.traceContextBuilder()
                .traceId(origin.traceId())
                .spanId(origin.spanId())
                .sampled(true)
                .build();
        Span span = describe(tracer.spanBuilder().setParent(launch).start(), "run", run)
                .tag("partita.adopted", run.wasAdopted());
        try (Tracer.SpanInScope ignored = tracer.withSpan(span)) {
            job.run();
        } finally {
            span.tag(
                            "partita.status",
                            run.hasEnded() ? run.execution().getStatus().name() : "HANDED_OVER")
                    .end();
        }
    }

    private Optional<TraceTable.Origin> originOf(OwnedRun run) {
        try {
            return traces.ofRun(run.token().run());
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(RunSpans.class)
                    .debug("Run {} executes without a span", run.token().run(), e);
            return Optional.empty();
        }
    }

    private static Span describe(Span span, String what, OwnedRun run) {
        return span.name(what + " " + run.execution().getJobInstance().getJobName())
                .tag("partita.run", run.token().run());
    }
}
