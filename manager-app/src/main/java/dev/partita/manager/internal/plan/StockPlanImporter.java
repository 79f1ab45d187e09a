package dev.partita.manager.internal.plan;

import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.Plan;
import dev.partita.internal.step.PartitionSerializer;
import dev.partita.internal.step.StepDefinition;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.StepTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;

/** Makes a plan of the partitions that a step had under stock Spring Batch. */
public record StockPlanImporter(LedgerSql sql, PlanTable plans, PartitionSerializer serializer, JobCatalog catalog) {

    private static final Logger log = LoggerFactory.getLogger(StockPlanImporter.class);

    private static final int BATCH = 5_000;

    /**
     * Returns the partitions of the step's unfinished stock executions, if any of them has started. Stock Spring Batch
     * starts no partition until it has created them all, so the set is then complete. If none has started it may be
     * incomplete, and no work is lost by asking the partitioner again.
     *
     * @param history the step's executions, the present one last
     */
    Optional<StockPartitions> find(OwnedRun run, StepDefinition step, List<StepTable.Entry> history) {
        List<Long> unfinished = new ArrayList<>();
        for (StepTable.Entry entry : history.subList(0, history.size() - 1)) {
            if (entry.status() == BatchStatus.COMPLETED) {
                unfinished.clear();
            } else {
                unfinished.add(entry.id());
            }
        }
        StockPartitions stock = new StockPartitions(sql.own(), run.token(), unfinished);
        if (stock.haveStarted(step.workerStep())) {
            return Optional.of(stock);
        }
        String job = run.execution().getJobInstance().getJobName();
        stock.startedOutside(catalog.workerStepsOf(job)).ifPresent(name -> {
            throw new IllegalStateException(
                    ("Step '%s' ran without Partita as partitions such as '%s', but its worker step"
                                    + " is now '%s'. Give the worker step its former name, or set replan-on-restart to run all again.")
                            .formatted(step.name(), name, step.workerStep()));
        });
        return Optional.empty();
    }

    void fill(OwnedRun run, Plan plan, StockPartitions stock) {
        log.info("Step '{}' of run {} inherits the partitions that it had without Partita", plan.step(), plan.run());
        List<String> names = stock.names(plan.workerStep(), "", BATCH);
        while (!names.isEmpty()) {
            if (run.wantsStop()) {
                throw new CancellationException();
            }
            int first = plans.takeNumbers(plan.id(), names.size()).orElseThrow(run::ownershipLost);
            serializer.checkPlanSize(first - 1L + names.size());
            if (!stock.insert(plan, PartitionIds.of(plan.id(), first), names)) {
                throw run.ownershipLost();
            }
            names = stock.names(plan.workerStep(), names.get(names.size() - 1), BATCH);
        }
    }
}
