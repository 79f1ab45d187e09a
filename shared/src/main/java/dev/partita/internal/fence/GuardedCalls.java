package dev.partita.internal.fence;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Deals with a JobRepository call about a guarded execution. A known write goes to the custodian, and a known query to
 * the repository. Anything else is refused, since it might write around the fence.
 */
final class GuardedCalls {

    private static final Set<String> QUERIES = Set.of(
            "getJobExecutions",
            "findJobExecutions",
            "getLastJobExecution",
            "getLastStepExecution",
            "countStepExecutions",
            "getStepExecutionCount",
            "equals");

    private GuardedCalls() {}

    static @Nullable Object route(MethodInvocation call, Custodian custodian) throws Throwable {
        String method = call.getMethod().getName();
        Object[] arguments = call.getArguments();
        if (QUERIES.contains(method)) {
            if (method.equals("getLastStepExecution") && isAskedBySpringBatch(method)) {
                return custodian.arriveAt((String) arguments[1]);
            }
            if (method.equals("countStepExecutions") && isAskedBySpringBatch(method)) {
                return custodian.startsOf((String) arguments[1]);
            }
            return call.proceed();
        }
        if (method.equals("createStepExecution")) {
            ExecutionContext context = arguments.length > 2 ? (ExecutionContext) arguments[2] : new ExecutionContext();
            return custodian.createStepExecution((String) arguments[0], context);
        }
        boolean update = method.equals("update");
        if (arguments.length != 1 || !(update || method.equals("updateExecutionContext"))) {
            throw refusal(method);
        }
        if (arguments[0] instanceof JobExecution job) {
            if (update) {
                custodian.update(job);
            } else {
                custodian.updateContext(job);
            }
        } else if (update
                && arguments[0] instanceof StepExecution step
                && step.getStatus() == BatchStatus.ABANDONED
                && !Objects.equals(GuardedStepExecution.current(), step)) {
            custodian.abandon(step);
        } else if (arguments[0] instanceof GuardedStepExecution step) {
            if (isPartOfCheckpoint(step)) {
                return null;
            }
            if (update) {
                custodian.update(step);
            } else {
                custodian.updateContext(step);
            }
        } else {
            throw refusal(method);
        }
        return null;
    }

    /** A step stores its state just before it commits. {@link FencedTransactions} does that instead. */
    private static boolean isPartOfCheckpoint(GuardedStepExecution step) {
        StepProgress progress = step.progress();
        return progress != null && progress.isAwaitingCheckpoint() && step.getEndTime() == null;
    }

    /** Spring Batch asks when a flow comes to a step. The same question from the application's code is no visit. */
    private static boolean isAskedBySpringBatch(String method) {
        List<StackWalker.StackFrame> frames = StackWalker.getInstance().walk(Stream::toList);
        for (int i = frames.size() - 2; i >= 0; i--) {
            if (frames.get(i).getMethodName().equals(method)) {
                return frames.get(i + 1).getClassName().startsWith("org.springframework.batch.core.");
            }
        }
        return false;
    }

    private static IllegalStateException refusal(String method) {
        return new IllegalStateException(
                "JobRepository.%s is refused for an execution that Partita is running, because Partita could not keep a replaced node from doing it"
                        .formatted(method));
    }
}
