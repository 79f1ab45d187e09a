package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.JobXml.DecisionXml;
import dev.partita.jakarta.internal.xml.JobXml.FlowXml;
import dev.partita.jakarta.internal.xml.JobXml.Member;
import dev.partita.jakarta.internal.xml.JobXml.SplitXml;
import dev.partita.jakarta.internal.xml.JobXml.StepXml;
import dev.partita.jakarta.internal.xml.JobXml.Transition;
import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.operations.BatchRuntimeException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.flow.FlowExecution;
import org.springframework.batch.core.job.flow.FlowExecutionException;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.FlowExecutor;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.support.PatternMatcher;

/**
 * The members of a job or of a flow, as Spring Batch's own states, so that a run's journal resumes them. Only the transitions
 * are not Spring Batch's: they may be substituted for each execution, and the first that matches counts.
 */
final class XmlFlow extends SimpleFlow {
    /** An {@code end} transition, which ends the whole job. A split ranks it between COMPLETED and STOPPED. */
    private static final FlowExecutionStatus JOB_ENDED = new FlowExecutionStatus("COMPLETED_JOB");

    private final String name;
    private final boolean wholeJob;
    private final Map<String, Member> members = new LinkedHashMap<>();

    XmlFlow(String name, boolean wholeJob, List<? extends Member> members, Function<Member, State> stateOf) {
        super(name);
        this.name = name;
        this.wholeJob = wholeJob;
        for (Member member : members) {
            this.members.put(member.id(), member);
            getStateMap().put(member.id(), stateOf.apply(member));
        }
    }

    /** It has no transitions of Spring Batch's to check. */
    @Override
    public void afterPropertiesSet() {}

    @Override
    public FlowExecution start(FlowExecutor executor) throws FlowExecutionException {
        String restartAt = wholeJob ? JobLifecycle.currentJob().restartPosition() : null;
        return resume(requireNonNullElse(restartAt, members.keySet().iterator().next()), executor);
    }

    @Override
    public FlowExecution resume(String first, FlowExecutor executor) throws FlowExecutionException {
        try {
            FlowExecutionStatus status = walk(first, executor);
            if (wholeJob && status.isStop()) {
                JobLifecycle.currentJob().storeRestartPosition();
            }
            return new FlowExecution(name, status);
        } catch (FlowExecutionException e) {
            throw e;
        } catch (Exception e) {
            throw new FlowExecutionException("The flow '%s' has ended early".formatted(name), e);
        } finally {
            executor.close(new FlowExecution(name, FlowExecutionStatus.UNKNOWN));
        }
    }

    private FlowExecutionStatus walk(String first, FlowExecutor executor) throws Exception {
        RunningJob job = JobLifecycle.currentJob();
        Set<String> visited = new HashSet<>();
        List<StepExecution> lastSteps = List.of();
        for (String at = first; !at.isEmpty(); ) {
            Member member = members.get(at);
            if (member == null || !visited.add(at)) {
                throw new BatchRuntimeException("'%s' cannot go on at '%s', which %s"
                        .formatted(name, at, member == null ? "is none of its own elements" : "would make a loop"));
            }
            job.lastSteps().put(at, lastSteps);
            FlowExecutionStatus status = requireNonNull(getState(at)).handle(executor);
            if ((member instanceof FlowXml || member instanceof SplitXml)
                    && !status.equals(FlowExecutionStatus.COMPLETED)) {
                return status;
            }
            if (member instanceof DecisionXml) {
                // The answer may have come from the journal.
                job.takeAnswer(at, status.getName());
            }
            lastSteps = lastStepsOf(member, job, executor);
            String exitStatus = member instanceof FlowXml && lastSteps.size() == 1
                    ? lastSteps.get(0).getExitStatus().getExitCode()
                    : status.getName();
            Scope scope = job.scope().declare(propertiesOf(member));
            Transition transition = member.exits().transitions().stream()
                    .filter(candidate -> PatternMatcher.match(candidate.on().resolve(scope), exitStatus))
                    .findFirst()
                    .orElse(null);
            if (transition == null
                    && member instanceof StepXml
                    && lastSteps.get(0).getStatus() != BatchStatus.COMPLETED) {
                return FlowExecutionStatus.FAILED;
            }
            if (transition != null && transition.kind() != Transition.Kind.NEXT) {
                return endJob(transition, scope, job.whole());
            }
            at = (transition == null ? member.exits().next() : transition.target()).resolve(scope);
            if (transition != null && at.isEmpty()) {
                throw transition.target().refusal(at, "it must name an element");
            }
        }
        job.lastSteps().put(name, lastSteps);
        return FlowExecutionStatus.COMPLETED;
    }

    /** Returns what a decision after this member is given. A flow leaves its own under its name when it ends. */
    private static List<StepExecution> lastStepsOf(Member member, RunningJob job, FlowExecutor executor) {
        if (member instanceof StepXml) {
            return List.of(requireNonNull(executor.getStepExecution()));
        }
        List<? extends Member> parts = member instanceof SplitXml split ? split.flows() : List.of(member);
        return parts.stream()
                .flatMap(part -> requireNonNull(job.lastSteps().get(part.id())).stream())
                .toList();
    }

    private static List<JobXml.Property> propertiesOf(Member member) {
        if (member instanceof DecisionXml decision) {
            return decision.decider().properties();
        }
        return member instanceof StepXml step ? step.properties() : List.of();
    }

    private static FlowExecutionStatus endJob(Transition transition, Scope scope, RunningJob job) {
        String exitStatus = transition.exitStatus().resolve(scope);
        if (!exitStatus.isEmpty()) {
            job.setExitStatus(exitStatus);
        }
        if (transition.kind() == Transition.Kind.STOP) {
            job.noteStop(transition.target().resolve(scope));
        }
        return switch (transition.kind()) {
            case STOP -> FlowExecutionStatus.STOPPED;
            case FAIL -> FlowExecutionStatus.FAILED;
            default -> JOB_ENDED;
        };
    }
}
