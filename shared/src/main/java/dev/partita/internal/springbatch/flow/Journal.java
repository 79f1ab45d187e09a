package dev.partita.internal.springbatch.flow;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.Failure;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;

/**
 * What a flow has done so far: the flow of a run on a manager, or that of a partition on a worker. Every execution walks
 * its flow from the start. A step or a decider that the journal has an outcome for answers with that outcome, a step
 * that was interrupted resumes, and from there the flow goes on live.
 *
 * <p>A flow may come to the same step many times. Each time is a visit, whose key is the name and a number from 1, after
 * the key of the visit to the enclosing step if there is one: {@code round#2/load#1}. Where that is not known,
 * the key is like {@code ?/load#2}, and the visit is found by its name and its place in the order.
 */
public final class Journal {

    /** How far the latest execution of a visit came. */
    public enum Stage {
        INTERRUPTED,
        ENDED,
        /** A correction has it run again from its start. */
        REOPENED,
        /** It ended before the run was last restarted, so Spring Batch's rules for a restart apply. */
        ENDED_BEFORE_RESTART
    }

    public sealed interface Visit {

        String name();

        String key();
    }

    /** @param execution loads the visit's latest execution, which must not seem to be of the present job execution */
    public record StepVisit(String name, String key, Stage stage, Supplier<StepExecution> execution) implements Visit {}

    public record Decision(String name, String key, String answer) implements Visit {}

    private record LiveVisit(String name, String key) implements Visit {}

    private static final int MAX_TEXT = 2_500;

    private final FencedJobExecution job;
    private final List<Visit> visits;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, Integer> arrivals = new HashMap<>();
    private final Map<Thread, LiveVisit> lastArrivals = new HashMap<>();
    private final Loops loopsAtStart;
    private final boolean allKeysAreWhole;

    /** @param earlier what earlier executions did, in the order in which the visits began */
    public Journal(FencedJobExecution job, List<? extends Visit> earlier) {
        this.job = job;
        this.visits = new ArrayList<>(earlier);
        this.loopsAtStart = Loops.in(visits);
        this.allKeysAreWhole = visits.stream().map(Visit::key).noneMatch(Journal::hasUnknownEnclosingStep);
        for (int position = 0; position < visits.size(); position++) {
            positions.put(visits.get(position).key(), position);
        }
    }

    /** Tells whether the key leaves open inside which step, if any, the visit was made. */
    public static boolean hasUnknownEnclosingStep(String key) {
        return key.startsWith("?/");
    }

    /** Returns what an earlier execution made of the visit to the step that the flow has come to. */
    public @Nullable EarlierVisit arriveAt(String step) {
        if (!(arrive(step) instanceof StepVisit earlier)) {
            return null;
        }
        StepExecution execution = earlier.execution().get();
        if (earlier.stage() == Stage.ENDED) {
            job.addStepExecution(execution);
            showAsItEnded(execution);
            return new EarlierVisit(execution, EarlierVisit.Rule.REPLAY);
        }
        if (earlier.stage() == Stage.REOPENED) {
            return new EarlierVisit(execution, EarlierVisit.Rule.START_ANEW);
        }
        boolean leftBehind = earlier.stage() == Stage.ENDED_BEFORE_RESTART && isLeftBehindByLoop(earlier, execution);
        return new EarlierVisit(execution, leftBehind ? EarlierVisit.Rule.PASS_OVER : EarlierVisit.Rule.RESTART);
    }

    /** Shows the flow what it saw when the step ended, so that it takes the same transition. */
    private static void showAsItEnded(StepExecution execution) {
        if (execution.getStatus() == BatchStatus.ABANDONED) {
            execution.setStatus(BatchStatus.FAILED);
        } else if (execution.getStatus() == BatchStatus.STOPPED) {
            execution.setTerminateOnly();
        }
        ContextKeys.markAsReturned(execution);
    }

    /** Returns the key of the visit for which this thread is about to execute the step. */
    public synchronized String begin(String step) {
        LiveVisit arrival = lastArrivals.remove(Thread.currentThread());
        if (arrival == null || !arrival.name().equals(step)) {
            arrive(step);
            arrival = requireNonNull(lastArrivals.remove(Thread.currentThread()));
        }
        if (positions.putIfAbsent(arrival.key(), visits.size()) == null) {
            visits.add(arrival);
        }
        return arrival.key();
    }

    /** Returns the answer that the decider gave at this visit, or else asks it and has the answer stored. */
    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider, Consumer<Decision> store) {
        String storable = Failure.storable(name, MAX_TEXT);
        if (arrive(storable) instanceof Decision earlier) {
            return new FlowExecutionStatus(earlier.answer());
        }
        String key = begin(storable);
        FlowExecutionStatus answer = decider.get();
        Decision decision = new Decision(storable, key, Failure.storable(answer.getName(), MAX_TEXT));
        store.accept(decision);
        synchronized (this) {
            visits.set(requireNonNull(positions.get(key)), decision);
        }
        return answer;
    }

    /**
     * Returns the keys of the decisions to forget when the flow has failed, or stopped by itself. A restart then asks
     * those deciders again, as Spring Batch does. The answers that led a loop to a further pass stand.
     */
    public synchronized List<String> decisionsToAskAgain() {
        Loops loops = Loops.in(visits);
        List<String> keys = new ArrayList<>();
        for (int position = 0; position < visits.size(); position++) {
            if (visits.get(position) instanceof Decision decision && !loops.wentOnFrom(position)) {
                keys.add(decision.key());
            }
        }
        return keys;
    }

    /** Counts an arrival, and returns what an earlier execution made of that visit. */
    private synchronized @Nullable Visit arrive(String name) {
        FencedStepExecution step = FencedStepExecution.current();
        String enclosing = step != null && step.owner().equals(job.owner()) ? step.visit() : null;
        String path = enclosing == null ? name : enclosing + "/" + name;
        int number = arrivals.merge(path, 1, Integer::sum);
        String key = path + "#" + number;
        Integer position = positions.get(key);
        Visit visit = position != null ? visits.get(position) : findInOrder(name, number, enclosing);
        lastArrivals.put(Thread.currentThread(), new LiveVisit(name, visit == null ? key : visit.key()));
        return visit;
    }

    private @Nullable Visit findInOrder(String name, int number, @Nullable String enclosing) {
        if (allKeysAreWhole) {
            return null;
        }
        int from = enclosing == null ? 0 : positions.getOrDefault(enclosing, visits.size());
        return visits.subList(from, visits.size()).stream()
                .filter(visit -> visit.name().equals(name))
                .skip(number - 1L)
                .findFirst()
                .filter(visit -> hasUnknownEnclosingStep(visit.key()))
                .orElse(null);
    }

    /** A restart that started such a step again would repeat part of a pass that the loop has gone on from. */
    private synchronized boolean isLeftBehindByLoop(StepVisit visit, StepExecution execution) {
        int position = requireNonNull(positions.get(
                requireNonNull(lastArrivals.get(Thread.currentThread())).key()));
        return switch (execution.getStatus()) {
            case COMPLETED -> loopsAtStart.includes(position);
            case FAILED -> requireNonNull(loopsAtStart.last().get(visit.name())) > position;
            default -> false;
        };
    }

    /**
     * The parts of a journal that lie between two visits to the same step or decider.
     *
     * @param last the position of each name's last visit
     * @param passed the positions from a name's first visit up to, but without, its last
     */
    private record Loops(Map<String, Integer> last, BitSet passed) {

        static Loops in(List<Visit> visits) {
            Loops loops = new Loops(new HashMap<>(), new BitSet());
            for (int position = 0; position < visits.size(); position++) {
                Integer previous = loops.last.put(visits.get(position).name(), position);
                if (previous != null) {
                    loops.passed.set(previous, position);
                }
            }
            return loops;
        }

        boolean wentOnFrom(int position) {
            return passed.get(position);
        }

        boolean includes(int position) {
            return wentOnFrom(position) || (position > 0 && wentOnFrom(position - 1));
        }
    }
}
