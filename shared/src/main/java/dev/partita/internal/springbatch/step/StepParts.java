package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;

/**
 * What Partita needs to know of a step, found out once.
 *
 * @param components the application's reader, processor, writer, tasklet and streams, as far as the step has them
 * @param dataSources those that its code may write to
 * @param listeners the step's own list of its {@code StepExecutionListener}s, to which more may be added
 * @param work makes what an execution does between {@code beforeStep} and {@code afterStep}
 */
public record StepParts(
        Step step,
        Kind kind,
        StepDatabase database,
        List<Object> components,
        Set<DataSource> dataSources,
        List<?> listeners,
        Function<StepRunner, StepWork> work) {

    public enum Kind {
        /** A chunk or tasklet step, whose transactions Partita runs. */
        STOCK,
        /** It only runs other steps, as a FlowStep, a JobStep and a partitioned step do. */
        CONTAINER,
        /** A class of the application's, whose transactions are unknown. */
        CUSTOM
    }

    boolean hasListeners() {
        return !listeners.isEmpty();
    }

    static StepParts of(Step step, StepServices services) {
        Class<?> executor = JobStructure.classThatExecutes(step);
        boolean stock = executor == ChunkOrientedStep.class || executor == TaskletStep.class;
        List<Object> components = new ArrayList<>();
        StepDatabase database = StepDatabase.none();
        Function<StepRunner, StepWork> work = WholeStep::new;
        if (stock) {
            database = services.databaseOf(
                    PrivateMember.TRANSACTION_MANAGER.get(step), PrivateMember.TRANSACTION_ATTRIBUTE.get(step));
            components.add(database.manager());
        }
        if (stock && step instanceof ChunkOrientedStep<?, ?> chunks) {
            ChunkStepParts found = ChunkStepParts.of(chunks);
            components.addAll(found.components());
            work = run -> new ChunkRun.Loop(run, found);
        } else if (stock) {
            TaskletStepParts found = TaskletStepParts.of((TaskletStep) step);
            components.addAll(found.components());
            work = run -> new TaskletLoop(run, found);
        } else {
            components.add(step);
        }
        Kind kind = stock ? Kind.STOCK : JobStructure.runsOnlyOtherSteps(step) ? Kind.CONTAINER : Kind.CUSTOM;
        List<?> listeners = step instanceof AbstractStep
                ? JobStructure.listenersIn(PrivateMember.STEP_LISTENER.get(step))
                : List.of();
        List<Object> code = new ArrayList<>(components);
        code.addAll(listeners);
        return new StepParts(
                step, kind, database, List.copyOf(components), services.dataSources.ofBeansAnd(code), listeners, work);
    }
}
