package dev.partita.manager.internal.aggregate;

import dev.partita.internal.model.Plan;
import dev.partita.manager.internal.plan.PlanResults;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.batch.core.step.StepExecution;

/** The step executions of a closed plan, in the plan's order. Each iteration reads them anew, a page at a time. */
final class PagedExecutions extends AbstractCollection<StepExecution> {

    private static final int PAGE = 500;

    private final PlanResults results;
    private final Plan plan;
    private final StepExecution step;
    private final int size;
    private final boolean withinBudget;

    /** @param withinBudget whether some partitions have failed, and the failure budget covers them */
    PagedExecutions(PlanResults results, Plan plan, StepExecution step, int size, boolean withinBudget) {
        this.withinBudget = withinBudget;
        this.results = results;
        this.plan = plan;
        this.step = step;
        this.size = size;
    }

    @Override
    public Iterator<StepExecution> iterator() {
        Iterator<StepExecution> partitions = Stream.iterate(
                        page(0),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.of()
                                : page(page.get(PAGE - 1).partition()))
                .flatMap(List::stream)
                .map(PlanResults.Result::execution)
                .iterator();
        return withinBudget ? new CoveredFailures(partitions, step) : partitions;
    }

    @Override
    public int size() {
        return size;
    }

    private List<PlanResults.Result> page(long after) {
        return results.page(plan, step.getJobExecution(), after, PAGE);
    }
}
