package dev.partita.manager.internal.launch;

import dev.partita.internal.context.RunContexts;
import dev.partita.internal.fence.BatchRepository;
import dev.partita.internal.fence.Launches;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.NodeId;
import dev.partita.internal.ledger.Tenure;
import dev.partita.internal.step.Failure;
import dev.partita.manager.internal.own.Errands;
import dev.partita.manager.internal.own.JobCatalog;
import dev.partita.manager.internal.own.OwnedRun;
import dev.partita.manager.internal.own.OwnedRuns;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Creates a job execution and its run in one transaction, so that no execution is ever without an owner. */
public final class Launcher implements Launches {

    private static final int MAX_RUNS = 1_000;

    private final Ledger ledger;
    private final BatchRepository batch;
    private final NodeId node;
    private final OwnedRuns runs;
    private final JobCatalog catalog;
    private final RunContexts contexts;
    private final StockInstances stock;
    private final Errands errands;

    Launcher(
            Ledger ledger,
            BatchRepository batch,
            NodeId node,
            OwnedRuns runs,
            JobCatalog catalog,
            RunContexts contexts,
            StockInstances stock,
            Errands errands) {
        this.ledger = ledger;
        this.batch = batch;
        this.node = node;
        this.runs = runs;
        this.catalog = catalog;
        this.contexts = contexts;
        this.stock = stock;
        this.errands = errands;
    }

    @Override
    public boolean covers(String job) {
        return OperatorCall.parent().isPresent() || catalog.mayBePartitioned(job);
    }

    @Override
    public JobExecution start(String job, JobParameters parameters) {
        return forOperator(startRun(job, parameters, id -> {}));
    }

    @Override
    public JobExecution restart(JobInstance instance, JobParameters parameters, ExecutionContext context) {
        return forOperator(restartRun(instance, parameters, context));
    }

    @Override
    public @Nullable JobExecution lastExecutionForLaunch(JobInstance instance) {
        return OperatorCall.isLaunching()
                ? ledger.runs()
                        .find(instance.getId())
                        .map(run -> batch.jobExecution(run.jobExecutionId()))
                        .or(() -> stock.lastExecutionOf(instance.getId()))
                        .orElse(null)
                : null;
    }

    OwnedRun startRun(String job, JobParameters parameters, LongConsumer alongside) {
        ExecutionContext context = captureInto(new ExecutionContext(), job, parameters);
        return launch(job, () -> {
            JobInstance existing = batch.plain().getJobInstance(job, parameters);
            if (existing != null) {
                throw Refusal.conflict(
                        "Job '%s' already has run %d with these parameters. Restart that, or change a parameter."
                                .formatted(job, existing.getId()));
            }
            JobExecution created = batch.plain()
                    .createJobExecution(batch.plain().createJobInstance(job, parameters), parameters, context);
            alongside.accept(created.getJobInstance().getId());
            return created;
        });
    }

    OwnedRun restartRun(JobInstance instance, JobParameters parameters, ExecutionContext context) {
        ExecutionContext carried = captureInto(context, instance.getJobName(), parameters);
        return launch(instance.getJobName(), () -> {
            stock.admit(instance);
            return batch.plain().createJobExecution(instance, parameters, carried);
        });
    }

    private JobExecution forOperator(OwnedRun run) {
        OperatorCall.launched(run);
        if (errands.isRunnerThread()) {
            errands.add(run.tenure().run());
        }
        return run.execution();
    }

    private ExecutionContext captureInto(ExecutionContext context, String job, JobParameters parameters) {
        try {
            return contexts.captureInto(context, job, parameters);
        } catch (RuntimeException e) {
            throw Failure.isPassing(e) ? e : Refusal.invalid(e);
        }
    }

    private OwnedRun launch(String job, Supplier<JobExecution> create) {
        if (runs.count() >= MAX_RUNS) {
            throw Refusal.conflict("This manager is executing %d runs, which is its limit".formatted(MAX_RUNS));
        }
        return runs.acquire(() -> {
                    ledger.ownership().awaitTurnToLaunch(job);
                    JobExecution execution = create.get();
                    Tenure tenure = ledger.ownership()
                            .launch(execution, node)
                            .orElseThrow(() -> Refusal.conflict("Run %d is running, has completed or is being purged"
                                    .formatted(execution.getJobInstance().getId())));
                    OperatorCall.parent().ifPresent(parent -> parent.launches(tenure.run(), ledger));
                    return Optional.of(new OwnedRuns.Acquisition(tenure, execution));
                })
                .orElseThrow();
    }
}
