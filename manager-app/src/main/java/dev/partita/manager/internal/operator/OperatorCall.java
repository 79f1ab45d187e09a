package dev.partita.manager.internal.operator;

import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobExecutionAlreadyRunningException;
import org.springframework.batch.core.launch.JobRestartException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.task.TaskRejectedException;

/**
 * One call of a JobOperator that may launch a job. While it proceeds it is kept in a thread local, where the wrapped
 * JobRepository and the operator's executor find it.
 */
final class OperatorCall {

    private static final ThreadLocal<@Nullable OperatorCall> CURRENT = new ThreadLocal<>();

    private final MethodInvocation call;
    private final boolean makesRun;
    private @Nullable Long executionToRestart;
    private LongConsumer inLaunchTransaction = run -> {};
    private volatile @Nullable OwnedRun run;
    private volatile @Nullable JobExecution outcome;
    private volatile boolean returned;

    /** @param makesRun whether Partita takes the launch even if the job has no partitioned step and no rules */
    OperatorCall(MethodInvocation call, boolean makesRun) {
        this.call = call;
        this.makesRun = makesRun;
        this.executionToRestart = is("restart") ? executionIdIn(call) : null;
    }

    /** Returns the call in which this thread is on its way to create a job execution. */
    static Optional<OperatorCall> launching() {
        return Optional.ofNullable(CURRENT.get()).filter(call -> call.run == null);
    }

    /** Creates a run, for this thread's call if it has one. {@code create} is given what to do in the launch's transaction. */
    static JobExecution launch(Function<LongConsumer, OwnedRun> create) {
        OperatorCall call = launching().orElse(null);
        OwnedRun run = create.apply(call == null ? id -> {} : call.inLaunchTransaction);
        if (call != null) {
            call.run = run;
        }
        return run.execution();
    }

    /**
     * Stands in for the JobOperator's executor. A run's job still executes on the original, but with the same handling as on
     * the manager's own threads.
     */
    static void execute(Runnable job, Executor original, BeanFactory beans) {
        OperatorCall call = CURRENT.get();
        // The same thread may execute the job next.
        CURRENT.remove();
        OwnedRun run = call == null ? null : call.run;
        if (call == null || run == null) {
            original.execute(job);
            return;
        }
        OwnedRuns owned = beans.getBean(OwnedRuns.class);
        Runnable work = owned.work(run, execution -> job.run());
        RunWaiter waiter = beans.getBean(RunWaiter.class);
        // An asynchronous operator's thread must be free for the run that this one waits for.
        boolean waitsForItsTurn = !owned.holds(run.token());
        try {
            original.execute(() -> {
                work.run();
                if (!run.hasEnded()) {
                    call.outcome = waiter.follow(run.execution(), () -> !(waitsForItsTurn && call.returned));
                }
            });
        } catch (TaskRejectedException e) {
            run.failToStart(e);
            throw e;
        }
    }

    static long executionIdIn(MethodInvocation call) {
        Object argument = call.getArguments()[0];
        return argument instanceof JobExecution execution ? execution.getId() : (Long) argument;
    }

    boolean makesRun() {
        return makesRun;
    }

    /** Spring Batch then ignores the caller's parameters. */
    boolean isIncremented() {
        return is("startNextInstance")
                || (is("start")
                        && call.getArguments()[0] instanceof Job job
                        && job.getJobParametersIncrementer() != null);
    }

    /** Returns the parameters that come with a job, or null if the caller asks for its next instance. */
    @Nullable
    JobParameters parameters() {
        return call.getArguments().length == 1 ? null : (JobParameters) call.getArguments()[1];
    }

    void replaceParameters(JobParameters parameters) {
        call.getArguments()[1] = parameters;
    }

    /** Has the call restart this job execution, whatever its parameters are. */
    void restarts(long jobExecution) {
        executionToRestart = jobExecution;
    }

    Optional<Long> executionToRestart() {
        return Optional.ofNullable(executionToRestart);
    }

    /** Lets the JobOperator do its work. After an adoption, the result is the run's last job execution. */
    @Nullable
    Object proceed(LongConsumer inLaunchTransaction) throws Throwable {
        this.inLaunchTransaction = inLaunchTransaction;
        CURRENT.set(this);
        try {
            Object created = call.proceed();
            JobExecution last = outcome;
            return last == null ? created : created instanceof Long ? (Object) last.getId() : last;
        } catch (Refusal refusal) {
            throw refusal.kind() == Refusal.Kind.CONFLICT ? asDeclared(refusal) : refusal;
        } finally {
            returned = true;
            CURRENT.remove();
        }
    }

    private boolean is(String method) {
        return call.getMethod().getName().equals(method);
    }

    private Exception asDeclared(Refusal conflict) {
        List<Class<?>> declared = List.of(call.getMethod().getExceptionTypes());
        String reason = String.valueOf(conflict.getMessage());
        if (declared.contains(JobExecutionAlreadyRunningException.class)) {
            return new JobExecutionAlreadyRunningException(reason);
        }
        return declared.contains(JobRestartException.class) ? new JobRestartException(reason) : conflict;
    }
}
