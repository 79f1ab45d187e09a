package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.jakarta.internal.artifact.Artifacts;
import dev.partita.jakarta.internal.artifact.Surroundings;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.JobXml.Ref;
import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.api.listener.StepListener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;

/** The artifacts of one execution of a step, or of one attempt at a partition. */
final class StepArtifacts {

    private final Artifacts artifacts;
    private final List<Ref> listenerRefs;
    private final RunningStep context;
    private final Surroundings surroundings;
    private final Map<Ref, Object> listeners = new HashMap<>();

    private StepArtifacts(JobKit kit, JobXml.StepXml step, RunningStep context, Surroundings surroundings) {
        this.artifacts = kit.artifacts();
        this.listenerRefs = step.listeners();
        this.context = context;
        this.surroundings = surroundings;
    }

    static StepArtifacts onManager(JobKit kit, JobXml.StepXml step, StepExecution execution) {
        RunningJob job = JobLifecycle.currentJob();
        Scope scope = job.scope().declare(step.properties());
        RunningStep context = new RunningStep(step.id(), execution.getId(), execution, scope);
        return new StepArtifacts(kit, step, context, new Surroundings(scope, job, context));
    }

    static StepArtifacts inPartition(JobKit kit, JobXml.StepXml step, StepExecution execution) {
        RunningJob job = RunningJob.inPartition(kit.xml(), execution.getJobExecution());
        StepMemo memo = new StepMemo(step.id(), execution.getJobExecution());
        Map<?, ?> plan = requireNonNull(step.partition()).source() instanceof JobXml.PlanXml written
                ? written.resolve(job.scope().declare(step.properties()))
                        .getOrDefault(execution.getExecutionContext().getInt(MappedPlan.NUMBER), new Properties())
                : memo.propertiesOf(execution.getExecutionContext());
        Scope scope = job.scope().inPartition(plan::get).declare(step.properties());

        RunningStep context = new RunningStep(step.id(), memo.stepExecutionId(), execution, scope);
        return new StepArtifacts(kit, step, context, new Surroundings(scope, job, context));
    }

    RunningStep context() {
        return context;
    }

    Scope scope() {
        return surroundings.scope();
    }

    <T> T create(Ref ref, Class<T> role) {
        return artifacts.create(ref, role, surroundings);
    }

    <T> Optional<T> optional(@Nullable Ref ref, Class<T> role) {
        return Optional.ofNullable(ref).map(present -> create(present, role));
    }

    /** Returns the listeners that have a role. One that has several roles is created once. */
    <T> List<T> listeners(Class<T> role) {
        List<T> found = new ArrayList<>();
        for (Ref ref : listenerRefs) {
            Class<?> type = artifacts.typeOf(ref, scope());
            if (!StepListener.class.isAssignableFrom(type)
                    && Listeners.ROLES.stream().noneMatch(known -> known.isAssignableFrom(type))) {
                throw ref.name()
                        .refusal(ref.name().resolve(scope()), "it is no step, chunk, item, skip or retry listener");
            }
            if (role.isAssignableFrom(type)) {
                found.add(role.cast(listeners.computeIfAbsent(ref, absent -> create(ref, role))));
            }
        }
        return found;
    }
}
