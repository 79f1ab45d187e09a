package dev.partita.system.monitoring;

import dev.partita.system.support.JobParts;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.context.annotation.Bean;

/** Jobs that log or wait, and a collector of the spans of all nodes. */
class Jobs {

    static final Queue<SpanData> spans = new ConcurrentLinkedQueue<>();
    static final Semaphore turns = new Semaphore(0);
    private static final Logger log = LoggerFactory.getLogger("talk");

    @Bean
    Step talk(JobParts parts) {
        return parts.tasklet("talk", () -> {
            IntStream.rangeClosed(1, 15).forEach(n -> log.info("<b>{}</b>\0", n));
            turns.acquireUninterruptibly();
            IntStream.rangeClosed(16, 40).forEach(n -> log.info("<b>{}</b>\0", n));
            throw new IllegalStateException("x".repeat(9_000), new IOException("the ledger is torn"));
        });
    }

    @Bean
    Job talking(JobParts parts) {
        return parts.job("talking", parts.over("talk", 1).pool("talkers").build());
    }

    @Bean
    Job unstaffed(JobParts parts) {
        return parts.job("unstaffed", parts.over("talk", 7).pool("nobody").build());
    }

    @Bean
    Job haunted(JobParts parts) {
        return parts.job("haunted", parts.over("talk", 1).pool("ghosts").build());
    }

    @Bean
    SpanProcessor collector() {
        return new SpanProcessor() {
            @Override
            public void onStart(Context parent, ReadWriteSpan span) {}

            @Override
            public boolean isStartRequired() {
                return false;
            }

            @Override
            public void onEnd(ReadableSpan span) {
                spans.add(span.toSpanData());
            }

            @Override
            public boolean isEndRequired() {
                return true;
            }
        };
    }
}
