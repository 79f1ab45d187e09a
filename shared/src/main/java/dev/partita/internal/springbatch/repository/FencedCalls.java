package dev.partita.internal.springbatch.repository;

import dev.partita.internal.springbatch.flow.EarlierExecution;
import dev.partita.internal.springbatch.step.ExecutionStore;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.ReplayedPartitions;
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
            return query(call, store);
        }
        if (method.equals("createStepExecution")) {
            return createStepExecution(arguments, store);
        }
        if (arguments.length == 1 && method.equals("update")) {
            update(arguments[0], store);
        } else if (arguments.length == 1 && method.equals("updateExecutionContext")) {
            updateContext(arguments[0], store);
        } else {
            throw refusal(method);
        }
        return null;
    }

    /** Spring Batch asks when a flow comes to a step. The same question from the application's code is no visit. */
    private static @Nullable Object query(MethodInvocation call, ExecutionStore store) throws Throwable {
        String method = call.getMethod().getName();
        Class<?> caller = callerOf(method);
        boolean splitter = StepExecutionSplitter.class.isAssignableFrom(caller);
        boolean flow = splitter || caller.getName().startsWith("org.springframework.batch.core.");
        if (flow && method.equals("getLastStepExecution")) {
            StepExecution last = store.arriveAt((String) call.getArguments()[1]);
            if (splitter && last instanceof EarlierExecution partition) {
                partition.showToSplitter();
            }
            return StartingContexts.noteLast(last);
        }
        if (flow && (method.equals("countStepExecutions") || method.equals("getStepExecutionCount"))) {
            return store.startsOf((String) call.getArguments()[1]);
        }
        return call.proceed();
    }

    private static StepExecution createStepExecution(Object[] arguments, ExecutionStore store) {
        String step = (String) arguments[0];
        // A splitter creates an execution for a completed partition if the worker step allows a start if complete.
        return ReplayedPartitions.find(step)
                .orElseGet(() -> store.createStepExecution(
                        step,
                        arguments.length > 2
                                ? (ExecutionContext) arguments[2]
                                : StartingContexts.of(step, callerOf("createStepExecution"))));
    }

    private static void update(Object execution, ExecutionStore store) {
        if (execution instanceof JobExecution job) {
            store.update(job);
        } else if (execution instanceof StepExecution step
                && step.getStatus() == BatchStatus.ABANDONED
                && !Objects.equals(FencedStepExecution.current(), step)) {
            store.abandon(step);
        } else if (!(execution instanceof FencedStepExecution step)) {
            throw refusal("update");
        } else if (!step.isAwaitingCheckpoint()) {
            store.update(step);
        }
    }

    private static void updateContext(Object execution, ExecutionStore store) {
        if (execution instanceof EarlierExecution earlier
                && ReplayedPartitions.find(earlier.getStepName()).isPresent()) {
            // The splitter of Spring Batch 6.0 stores each partition's context, and this one has not changed.
            return;
        }
        if (execution instanceof JobExecution job) {
            store.updateContext(job);
        } else if (!(execution instanceof FencedStepExecution step)) {
            throw refusal("updateExecutionContext");
        } else if (!step.isAwaitingCheckpoint()) {
            store.updateContext(step);
        }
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
