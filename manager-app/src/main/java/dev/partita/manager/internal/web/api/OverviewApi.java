package dev.partita.manager.internal.web.api;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.model.Policy;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.view.PlanCharts;
import dev.partita.manager.internal.view.RunDetails;
import dev.partita.manager.internal.view.RunStep;
import dev.partita.manager.internal.view.RunSteps;
import dev.partita.manager.internal.view.RunView;
import dev.partita.manager.internal.view.RunViews;
import dev.partita.manager.internal.web.access.Rights;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes for what the console shows: jobs, the audit record, and a run's steps, map and timeline. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE)
record OverviewApi(
        JobCatalog catalog,
        Launcher launcher,
        RunViews views,
        RunDetails runs,
        RunSteps runSteps,
        RunRates rates,
        Secrets secrets) {

    private static final int MAX_CELLS = 2_000;

    record PlanView(String step, String workerStep, Policy policy, RunView.Partitions partitions) {}

    /**
     * @param items only the partitioned steps, since clients count on each item's plan
     * @param next always null
     * @param steps all steps
     */
    record StepList(List<PlanView> items, @Nullable String next, List<RunStep> steps) {}

    record StepMap(String step, PlanCharts.Grid map) {}

    record StepTimeline(String step, PlanCharts.Sample timeline) {}

    @GetMapping("/jobs")
    Page<JobView> jobs() {
        return Page.whole(catalog.all().stream()
                .filter(job -> Rights.current().mayView(job.getName()))
                .map(job -> JobView.of(job, secrets))
                .toList());
    }

    @GetMapping("/jobs/{job}")
    JobView job(@PathVariable String job) {
        return JobView.of(launcher.job(job), secrets);
    }

    @GetMapping("/audit")
    Page<AuditTable.Entry> audit(
            @RequestParam(required = false) @Nullable Long run,
            @RequestParam(required = false) @Nullable Long cursor,
            @RequestParam(defaultValue = "100") int limit) {
        return Page.read(
                limit,
                size -> secrets.auditPage(run, requireNonNullElse(cursor, Long.MAX_VALUE), size),
                AuditTable.Entry::id);
    }

    @GetMapping("/runs/{id}/parameters")
    Map<String, String> parameters(@PathVariable long id) {
        return runs.of(id).parameters();
    }

    @GetMapping("/runs/{id}/pace")
    RunRates.Pace pace(@PathVariable long id) {
        return rates.of(views.of(views.run(id)));
    }

    @GetMapping("/runs/{id}/steps")
    StepList steps(@PathVariable long id) {
        Run run = views.run(id);
        List<PlanView> planned = runs.of(run).steps().stream()
                .map(step -> new PlanView(
                        step.plan().step(),
                        step.plan().workerStep(),
                        step.plan().policy(),
                        step.partitions()))
                .toList();
        return new StepList(planned, null, runSteps.of(run));
    }

    @GetMapping("/runs/{id}/map")
    Page<StepMap> map(@PathVariable long id, @RequestParam(defaultValue = "500") int cells) {
        if (cells < 1 || cells > MAX_CELLS) {
            throw Refusal.invalid("cells is %d, but must be from 1 to %d".formatted(cells, MAX_CELLS));
        }
        RunDetails.OfRun details = runs.of(id);
        return Page.whole(details.plans().stream()
                .map(plan -> new StepMap(plan.step(), details.grid(plan.id(), cells)))
                .toList());
    }

    @GetMapping("/runs/{id}/timeline")
    Page<StepTimeline> timeline(@PathVariable long id) {
        RunDetails.OfRun details = runs.of(id);
        return Page.whole(details.plans().stream()
                .map(plan -> new StepTimeline(plan.step(), details.timeline(plan.id())))
                .toList());
    }
}
