package dev.partita.manager.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.background.Signal;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.EarlierRun;
import dev.partita.manager.internal.launch.EarlierRun.Fact;
import dev.partita.manager.internal.launch.EarlierRun.FoundBy;
import dev.partita.manager.internal.launch.LaunchDecision;
import dev.partita.manager.internal.launch.LaunchDecision.Caller;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.RunKey;
import dev.partita.manager.internal.launch.RunKeyTable;
import dev.partita.manager.internal.launch.RunKeyTable.State;
import dev.partita.manager.internal.launch.RunKeys;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.StartupLaunches;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.UnexpectedJobExecutionException;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;

/**
 * Lets a process that replaces another go on with the run that its predecessor launched through the JobOperator. For that,
 * a run that a runner or {@code main} launches names its process until that has had the outcome, and its firing for good.
 */
public record RunAttacher(
        RunTable runs,
        RunKeyTable table,
        NodeTable nodes,
        NodeId node,
        StartupLaunches startup,
        RunWaiter waiter,
        RunKeys keys,
        JobCatalog catalog,
        OwnedRuns owned) {

    private static final Logger log = LoggerFactory.getLogger(RunAttacher.class);

    private static final Duration INTERVAL = Duration.ofMillis(100);

    /**
     * @param given null if the caller asks for the job's next instance
     * @param firing a digest of the parameter of that name, if it is what tells the job's runs apart
     */
    private record Start(
            Job job,
            @Nullable JobParameters given,
            boolean incremented,
            Caller caller,
            @Nullable String firing) {}

    /** Returns the job execution of the run that the call means, or else what the JobOperator returns. */
    @Nullable
    Object launchOrAttach(OperatorCall call, Job job, Executor executor) throws Throwable {
        Start start = startOf(call, job);
        if (start.caller() == Caller.RUNNER) {
            catalog.addLaunched(job);
            startup.begin();
        }
        try {
            // Other calls are refused by the launch itself if they mean an earlier run.
            EarlierRun earlier = start.caller() == Caller.RUNNER || start.incremented() ? find(start) : null;
            Optional<JobExecution> attached = attach(start, earlier, executor);
            return attached.isPresent() ? attached.get() : launch(call, start, earlier, executor);
        } finally {
            if (start.caller() == Caller.RUNNER) {
                startup.end();
            } else if (start.caller() == Caller.MAIN) {
                outcomesAreKnown();
            }
        }
    }

    /** Until all runners have returned, a replacement would call each of them again. */
    @EventListener(ApplicationReadyEvent.class)
    void outcomesAreKnown() {
        // A shutdown ends the wait without an outcome.
        if (startup.isMainThread() && startup.hasRuns() && owned.isOpen()) {
            try {
                table.forgetLauncher(node);
            } catch (DataAccessException e) {
                log.warn("Could not note that this process has had the outcome of its runs", e);
            }
        }
    }

    private Start startOf(OperatorCall call, Job job) {
        JobParameters given = call.parameters();
        // A launch from inside a job is not the process's own, even when it is on the main thread.
        if (!startup.isMainThread() || JobSynchronizationManager.getContext() != null) {
            return new Start(job, given, call.isIncremented(), Caller.JOB_OPERATOR, null);
        }
        JobParameter<?> name = call.isIncremented() && given != null ? given.getParameter(RunKey.FIRING) : null;
        return new Start(
                job,
                given,
                call.isIncremented(),
                startup.isRunnerThread() ? Caller.RUNNER : Caller.MAIN,
                name == null
                        ? null
                        : RunKey.digest(
                                job.getName(), RunKey.FIRING, name.value().toString()));
    }

    private @Nullable Object launch(OperatorCall call, Start start, @Nullable EarlierRun earlier, Executor executor)
            throws Throwable {
        if (start.incremented() && LaunchDecision.of(start.caller(), earlier) == LaunchDecision.RESTART) {
            call.restarts(run(requireNonNull(earlier).id()).jobExecutionId());
        }
        try {
            return call.proceed(run -> noteLauncher(start, run));
        } catch (JobExecutionException | UnexpectedJobExecutionException | Refusal refused) {
            // If two processes start at once, the second finds the first one's run only now.
            return attach(start, find(start), executor).orElseThrow(() -> refused);
        }
    }

    /** A process never replaces itself, so the runs that it has launched do not count. */
    private @Nullable EarlierRun find(Start start) {
        String job = start.job().getName();
        EarlierRun run;
        if (start.incremented()) {
            run = start.caller() == Caller.JOB_OPERATOR ? null : keys.runOfFiring(job, start.firing());
        } else {
            run = start.given() == null ? null : keys.runWithKey(job, start.given());
        }
        if (run == null || startup.include(run.id())) {
            return null;
        }
        RunKeyTable.Launch launch = table.launchOf(job, run.id());
        boolean lossMatters = run.state() == State.GOING
                && !run.has(Fact.WITHOUT_PARTITA)
                && start.caller() != Caller.RUNNER
                && start.firing() == null;
        return run.with(Fact.OUTCOME_UNSEEN, launch.outcomeUnseen())
                .with(Fact.LAUNCHER_HAS_UNFINISHED_RUN, launch.launcherHasUnfinishedRun())
                .with(Fact.LAUNCHER_LOST, lossMatters && hasLostItsLauncher(run(run.id())))
                .with(Fact.NOT_TO_RESTART, start.given() == null || !start.job().isRestartable());
    }

    private Optional<JobExecution> attach(Start start, @Nullable EarlierRun earlier, Executor executor) {
        LaunchDecision decision = LaunchDecision.of(start.caller(), earlier);
        // A key that is taken is refused by the launch itself, with the exceptions that the JobOperator declares.
        if (earlier != null && decision == LaunchDecision.REFUSE && earlier.foundBy() != FoundBy.KEY) {
            throw refusalOfFiring(start.job().getName(), earlier);
        }
        if (earlier == null || (decision != LaunchDecision.FOLLOW && decision != LaunchDecision.REPORT)) {
            return Optional.empty();
        }
        Run run = run(earlier.id());
        catalog.addLaunched(start.job());
        keys.recordKeysOf(run.job());
        noteLauncher(start, run.id());
        if (decision == LaunchDecision.FOLLOW) {
            log.info("Run {} of job '{}' is going already. This process attaches to it.", run.id(), run.job());
        } else {
            log.warn(
                    "Run {} of job '{}' is the one that this launch means, and became {} at {}. Nothing is run again.",
                    run.id(),
                    run.job(),
                    run.status(),
                    run.endedAt());
        }
        return Optional.of(waiter.outcomeOf(run, executor));
    }

    private static Refusal refusalOfFiring(String job, EarlierRun run) {
        return Refusal.conflict(
                run.has(Fact.PURGED)
                        ? "This firing has launched run %d, which has since been purged".formatted(run.id())
                        : ("Run %1$d of job '%2$s' has completed, but the process that launched it has not had its outcome."
                                        + " This process may be its replacement or the next firing, so it runs nothing."
                                        + " Give each firing a parameter 'firing' of its own, which its replacements share."
                                        + " Or, once no replacement is left, call POST /runs/%1$d/recover: the next start then launches a new run.")
                                .formatted(run.id(), job));
    }

    private void noteLauncher(Start start, long run) {
        if (start.caller() == Caller.JOB_OPERATOR) {
            return;
        }
        String job = start.job().getName();
        if (start.firing() != null && table.runOfFiring(job, start.firing()).orElse(run) != run) {
            throw Refusal.conflict("Another process has just launched the run of this firing");
        }
        table.setLauncher(job, run, node, start.firing());
        if (start.caller() == Caller.MAIN && startup.hasRuns()) {
            // If this process is lost in this run, its replacement comes to the earlier ones first.
            table.setLauncherAgain(startup.runs(), node);
        }
        startup.add(run);
    }

    /** A process that has just been killed still counts as up, so this waits for its next heartbeat or its loss. */
    private boolean hasLostItsLauncher(Run run) {
        Optional<Instant> first = nodes.lastHeartbeatOf(run.owner());
        Optional<Instant> last = first;
        while (last.isPresent()
                && last.equals(first)
                && !owned.holds(run.token())
                && owned.isOpen()
                && !Thread.currentThread().isInterrupted()) {
            new Signal().await(INTERVAL);
            last = nodes.lastHeartbeatOf(run.owner());
        }
        boolean adopted = run.jobExecutionId() != run.token().launch();
        return adopted || last.isEmpty();
    }

    private Run run(long id) {
        return runs.find(id).orElseThrow(() -> Refusal.noRun(id));
    }
}
