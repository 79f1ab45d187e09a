package dev.partita.internal.springbatch.repository;

import dev.partita.internal.springbatch.flow.EarlierExecution;
import dev.partita.internal.springbatch.step.ExecutionStore;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Deals with a JobRepository call about a fenced execution. A known write goes to the store, and a known query to
 * the repository. Anything else is refused, since it might write around the fence.
 */
final class FencedCalls {

    private static final Set<String> QUERIES = Set.of(
            "getJobExecutions",
            "findJobExecutions",
            "getLastJobExecution",
            "getLastStepExecution",
            "countStepExecutions",
            "getStepExecutionCount",
            "equals");

    private FencedCalls() {}

    static @Nullable Object route(MethodInvocation call, ExecutionStore store) throws Throwable {
        String method = call.getMethod().getName();
        Object[] arguments = call.getArguments();
        if (QUERIES.contains(method)) {
            Class<?> caller = callerOf(method);
            // Spring Batch asks when a flow comes to a step. The same question from the application's code is no visit.
            boolean splitter = StepExecutionSplitter.class.isAssignableFrom(caller);
            boolean flow = splitter || caller.getName().startsWith("org.springframework.batch.core.");
            if (flow && method.equals("getLastStepExecution")) {
                StepExecution last = store.arriveAt((String) arguments[1]);
                if (splitter && last instanceof EarlierExecution earlier) {
                    showToSplitter(earlier);
                }
                return StartingContexts.noteLast(last);
            }
            if (flow && (method.equals("countStepExecutions") || method.equals("getStepExecutionCount"))) {
                return store.startsOf((String) arguments[1]);
            }
            return call.proceed();
        }
        if (method.equals("createStepExecution")) {
            String step = (String) arguments[0];
            StepExecution replayed = replayedPartition(step);
            if (replayed != null) {
                // The worker step allows a start if complete. ReplayedPartitions takes this out of the splitter's
                // answer.
                return replayed;
            }
            return store.createStepExecution(
                    step,
                    arguments.length > 2
                            ? (ExecutionContext) arguments[2]
                            : StartingContexts.of(step, callerOf(method)));
        }
        boolean update = method.equals("update");
        if (arguments.length != 1 || !(update || method.equals("updateExecutionContext"))) {
            throw refusal(method);
        }
        if (arguments[0] instanceof JobExecution job) {
            if (update) {
                store.update(job);
            } else {
                store.updateContext(job);
            }
        } else if (update
                && arguments[0] instanceof StepExecution step
                && step.getStatus() == BatchStatus.ABANDONED
                && !Objects.equals(FencedStepExecution.current(), step)) {
            store.abandon(step);
        } else if (arguments[0] instanceof FencedStepExecution step) {
            if (step.isAwaitingCheckpoint()) {
                return null;
            }
            if (update) {
                store.update(step);
            } else {
                store.updateContext(step);
            }
        } else if (!update
                && arguments[0] instanceof EarlierExecution earlier
                && replayedPartition(earlier.getStepName()) != null) {
            // The splitter of Spring Batch 6.0 stores each partition's context, and this one has not changed.
            return null;
        } else {
            throw refusal(method);
        }
        return null;
    }

    private static void showToSplitter(EarlierExecution partition) {
        partition.showTrueStatus();
        FencedStepExecution whole = FencedStepExecution.current();
        if (whole != null && partition.isReplayed() && partition.getStatus() == BatchStatus.COMPLETED) {
            whole.replayedPartitions().put(partition.getStepName(), partition);
        }
    }

    private static @Nullable StepExecution replayedPartition(String name) {
        FencedStepExecution whole = FencedStepExecution.current();
        return whole == null ? null : whole.replayedPartitions().get(name);
    }

    /** Returns the class that called the outermost of the proxies' methods of this name. */
    static Class<?> callerOf(String method) {
        List<StackWalker.StackFrame> frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(Stream::toList);
        for (int i = frames.size() - 2; i >= 0; i--) {
            if (frames.get(i).getMethodName().equals(method)) {
                return frames.get(i + 1).getDeclaringClass();
            }
        }
        return Object.class;
    }

    private static IllegalStateException refusal(String method) {
        return new IllegalStateException(
                "JobRepository.%s is refused for an execution that Partita is running, because Partita could not keep a replaced node from doing it"
                        .formatted(method));
    }
}
