package dev.partita.manager.internal.web.api;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.model.Policy;
import dev.partita.internal.transport.Transport;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.view.ClusterCounts;
import dev.partita.manager.internal.view.PlanMap;
import dev.partita.manager.internal.view.PlanTimeline;
import dev.partita.manager.internal.view.PoolView;
import dev.partita.manager.internal.view.RunDetails;
import dev.partita.manager.internal.view.RunView;
import dev.partita.manager.internal.view.RunViews;
import dev.partita.manager.internal.web.access.Rights;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes for what the console shows: jobs, the cluster, and a run's steps, map and timeline. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE)
record OverviewApi(
        JobCatalog catalog,
        Launcher launcher,
        RunViews views,
        RunDetails runs,
        RunRates rates,
        NodeTable nodes,
        ClusterCounts counts,
        Transport transport,
        Secrets secrets) {

    private static final int MAX_CELLS = 2_000;

    record PlanView(String step, String workerStep, Policy policy, RunView.Partitions partitions) {}

    record StepMap(String step, PlanMap.Grid map) {}

    record StepTimeline(String step, PlanTimeline.Sample timeline) {}

    @GetMapping("/jobs")
    Page<JobViews.JobView> jobs() {
        return new Page<>(
                catalog.all().stream()
                        .filter(job -> Rights.current().mayView(job.getName()))
                        .map(job -> JobViews.of(job, secrets))
                        .toList(),
                null);
    }

    @GetMapping("/jobs/{job}")
    JobViews.JobView job(@PathVariable String job) {
        return JobViews.of(launcher.job(job), secrets);
    }

    @GetMapping("/cluster")
    ClusterView cluster() {
        return ClusterView.of(nodes, transport);
    }

    @GetMapping("/pools")
    Page<PoolView> pools() {
        return new Page<>(PoolView.all(counts, nodes), null);
    }

    /** Never 404: an autoscaler asks before the pool has had any worker or work. */
    @GetMapping("/pools/{name}")
    PoolView pool(@PathVariable String name) {
        return PoolView.all(counts, nodes).stream()
                .filter(pool -> pool.name().equals(name))
                .findFirst()
                .orElse(PoolView.empty(name));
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
    Page<PlanView> steps(@PathVariable long id) {
        return new Page<>(
                runs.of(id).steps().stream()
                        .map(step -> new PlanView(
                                step.plan().step(),
                                step.plan().workerStep(),
                                step.plan().policy(),
                                step.partitions()))
                        .toList(),
                null);
    }

    @GetMapping("/runs/{id}/map")
    Page<StepMap> map(@PathVariable long id, @RequestParam(defaultValue = "500") int cells) {
        if (cells < 1 || cells > MAX_CELLS) {
            throw Refusal.invalid("cells is %d, but must be from 1 to %d".formatted(cells, MAX_CELLS));
        }
        RunDetails.OfRun details = runs.of(id);
        return new Page<>(
                details.plans().stream()
                        .map(plan -> new StepMap(plan.step(), details.grid(plan.id(), cells)))
                        .toList(),
                null);
    }

    @GetMapping("/runs/{id}/timeline")
    Page<StepTimeline> timeline(@PathVariable long id) {
        RunDetails.OfRun details = runs.of(id);
        return new Page<>(
                details.plans().stream()
                        .map(plan -> new StepTimeline(plan.step(), details.timeline(plan.id())))
                        .toList(),
                null);
    }

    @GetMapping("/runs/{run}/partitions/{id}/context")
    Map<String, String> context(@PathVariable long run, @PathVariable long id) {
        RunDetails.OfRun details = runs.of(run);
        return details.context(details.partition(id));
    }
}
