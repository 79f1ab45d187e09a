package dev.partita.internal.springbatch.repository;

import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepOwner;
import java.util.Set;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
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

    static @Nullable Object route(MethodInvocation call, StepOwner owner) throws Throwable {
        String method = call.getMethod().getName();
        Object[] arguments = call.getArguments();
        if (QUERIES.contains(method)) {
            return call.proceed();
        }
        if (method.equals("createStepExecution")) {
            return createStepExecution(arguments, owner);
        }
        if (arguments.length == 1 && method.equals("update")) {
            update(arguments[0], owner);
        } else if (arguments.length == 1 && method.equals("updateExecutionContext")) {
            updateContext(arguments[0], owner);
        } else {
            throw refusal(method);
        }
        return null;
    }

    /** A step's own splitter may do this. A job that runs its steps by itself would do so outside the fence. */
    private static StepExecution createStepExecution(Object[] arguments, StepOwner owner) {
        String step = (String) arguments[0];
        if (FencedStepExecution.current() == null) {
            throw new IllegalStateException(
                    "Step '%s' is refused, because its job runs it by itself, so Partita cannot fence it. Build the job with a JobBuilder, or extend AbstractJob and call handleStep."
                            .formatted(step));
        }
        return owner.journal()
                .createStepExecution(
                        step, arguments.length > 2 ? (ExecutionContext) arguments[2] : new ExecutionContext());
    }

    private static void update(Object execution, StepOwner owner) {
        if (execution instanceof JobExecution job) {
            if (!(job instanceof FencedJobExecution fenced && fenced.isInListeners() && job.getEndTime() != null)) {
                owner.update(job);
            }
        } else if (!(execution instanceof FencedStepExecution step)) {
            throw refusal("update");
        } else if (!step.isStoredOnlyByCheckpoints()) {
            owner.update(step);
        }
    }

    private static void updateContext(Object execution, StepOwner owner) {
        if (execution instanceof JobExecution job) {
            owner.updateContext(job);
        } else if (!(execution instanceof FencedStepExecution step)) {
            throw refusal("updateExecutionContext");
        } else if (!step.isStoredOnlyByCheckpoints()) {
            owner.updateContext(step);
        }
    }

    private static IllegalStateException refusal(String method) {
        return new IllegalStateException(
                "JobRepository.%s is refused for an execution that Partita is running, because Partita could not keep a replaced node from doing it"
                        .formatted(method));
    }
}
