package dev.partita.internal.springbatch.reader;

import dev.partita.StepRules;
import dev.partita.internal.model.Failure;
import dev.partita.internal.objects.ContentHash;
import dev.partita.internal.springbatch.reader.ItemKeys.Candidate;
import dev.partita.internal.writes.Entities;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Resumes a reader by the keys of the items that have committed. A position holds only while the input stands still, and
 * a step's own writes often move it. So the reader starts over, and a {@link CatchUp} passes over what is done.
 */
final class KeyProgress {

    /**
     * What a checkpoint holds, as JSON. The names of the components must not change.
     *
     * @param positions the keys of the context under which the reader keeps its position
     * @param covered how many of the items the reader's saved state covers, which is fewer than all during a scan
     * @param failures how often a read has failed, for each hash of an exception
     * @param endedIn the start or restart of the run in which the reader came to its end, or 0
     * @param behind whether the reader's saved position is not where the committed items end
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Saved(
            List<Candidate> candidates,
            List<KeyLog.Segment> segments,
            byte[] tail,
            Set<String> positions,
            int covered,
            Map<Long, Integer> failures,
            long endedIn,
            boolean behind) {

        static final Saved NONE = new Saved(List.of(), List.of(), new byte[0], Set.of(), 0, Map.of(), 0, false);

        /** Returns the committed items' hashes of the first candidate. */
        CommittedKeys firstKeys(StepReader.Setup step) {
            KeyLog log = new KeyLog(step.keyStore(), segments, tail);
            return candidates.isEmpty()
                    ? new CommittedKeys(new long[0])
                    : load(log, candidates, 0, Math.toIntExact(log.size() / candidates.size()), step)
                            .get(0);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Read(Object item, long[] hashes) {}

    static final String KEY = "partita.items";

    /** Any further kinds of failed reads are skipped, and counted, once more after an interruption. */
    private static final int MAX_FAILURES = 1_000;

    private final StepReader.Setup step;
    private final Supplier<ReaderParts> parts;
    private final Runnable reopen;
    private final ReaderState state;
    private final KeyLog log;
    private final Set<String> positions;
    private final Map<Long, Integer> failures;
    private final Map<Long, Integer> failuresToPassOver;
    private final List<Read> uncommitted = new ArrayList<>();

    private List<Candidate> candidates;
    private int covered;
    private long endedIn;
    private boolean started;
    private boolean inputEnded;
    private @Nullable CatchUp<Read> catchUp;

    /** Whether the reader must still be put right, if it gives committed items again. See {@link #keepsTotals}. */
    private boolean totalsAtStake;

    /** @param reopen closes the reader, and opens it with the state that it has saved */
    KeyProgress(Saved saved, ReaderState state, StepReader.Setup step, Supplier<ReaderParts> parts, Runnable reopen) {
        this.parts = parts;
        this.reopen = reopen;
        this.step = step;
        this.state = state;
        this.log = new KeyLog(step.keyStore(), saved.segments(), saved.tail());
        this.candidates = saved.candidates();
        this.positions = new TreeSet<>(saved.positions());
        this.covered = saved.covered();
        this.failures = new HashMap<>(saved.failures());
        this.endedIn = saved.endedIn();
        this.failuresToPassOver = new HashMap<>(failures);
    }

    static Saved savedIn(ExecutionContext context) {
        return context.get(KEY) instanceof String json ? JsonMapper.shared().readValue(json, Saved.class) : Saved.NONE;
    }

    /** Returns the keys of the context that must be as at the step's start when the reader opens. */
    Set<String> positions() {
        return positions;
    }

    /** Returns none until an item has been read. */
    List<Candidate> candidates() {
        return candidates;
    }

    /** Returns the reader's next item that has not committed. */
    @Nullable
    Object read(ItemReader<?> reader) throws Exception {
        if (!started) {
            started = true;
            if (committedItems() > 0 && step.rules().input() != StepRules.Input.SHRINKING) {
                totalsAtStake = keepsTotals();
                catchUp = catchUpWith(0, totalsAtStake ? covered : committedItems());
            }
        }
        Read next = catchUp == null ? readOnce(reader) : readPastCommitted(reader);
        if (next == null) {
            endedIn = step.launch();
            return null;
        }
        uncommitted.add(next);
        return next.item();
    }

    /**
     * Adds the items that commit now.
     *
     * @param unwritten those that have been read, and are left for later transactions
     * @param dropped those that commit now, and were filtered or skipped
     */
    void saveTo(ExecutionContext context, List<?> unwritten, List<?> dropped) {
        List<Object> items = uncommitted.stream().map(Read::item).toList();
        List<Integer> places = StepReader.placesOf(unwritten, items);
        Set<Object> notWritten = dropped.isEmpty() ? Set.of() : Collections.newSetFromMap(new IdentityHashMap<>());
        dropped.forEach(notWritten::add);
        List<Read> left = places.stream().map(uncommitted::get).toList();
        for (int place = 0, next = 0; place < uncommitted.size(); place++) {
            if (next < places.size() && places.get(next) == place) {
                next++;
                continue;
            }
            boolean isDropped = !dropped.isEmpty() && notWritten.remove(items.get(place));
            for (long hash : uncommitted.get(place).hashes()) {
                log.add(isDropped ? hash | CommittedKeys.UNWRITTEN : hash & ~CommittedKeys.UNWRITTEN);
            }
        }
        uncommitted.clear();
        uncommitted.addAll(left);
        log.flushIfLong();
        covered = left.isEmpty() ? committedItems() : covered;
        state.keys().stream().filter(ReaderState::isPosition).forEach(positions::add);
        boolean caughtUp = catchUp == null || catchUp.hasCaughtUp();

        boolean behind = !left.isEmpty() || !caughtUp;
        Saved saved = new Saved(candidates, log.segments(), log.tail(), positions, covered, failures, endedIn, behind);
        context.putString(KEY, JsonMapper.shared().writeValueAsString(saved));
    }

    private @Nullable Read readPastCommitted(ItemReader<?> reader) throws Exception {
        BooleanSupplier hasWritten = step.watchWrites().get();
        boolean first = true;
        for (CatchUp<Read> deciding = catchUp; deciding != null; deciding = catchUp) {
            Read decided = deciding.poll();
            if (decided != null || inputEnded) {
                return decided;
            }
            if (deciding.hasCaughtUp()) {
                catchUp = null;
                break;
            }
            Read next = readOnce(reader);
            if (first && next != null && hasWritten.getAsBoolean()) {
                deciding.readerHasWritten(next.hashes());
            }
            first = false;
            if (next == null) {
                inputEnded = true;
                deciding.end();
            } else {
                deciding.offer(next, next.hashes());
            }
            if (totalsAtStake) {
                putTotalsRight(deciding);
            }
        }
        return readOnce(reader);
    }

    /** A reader that adds up what it reads has now added the committed items a second time. */
    private void putTotalsRight(CatchUp<Read> deciding) {
        if (deciding.committedCameFirst() && !positions.isEmpty()) {
            totalsAtStake = false;
            failuresToPassOver.clear();
            reopen.run();
            catchUp = catchUpWith(covered, committedItems());
        } else if (deciding.hasPassedOver()
                && (deciding.hasCaughtUp() || inputEnded)
                && step.rules().input() == null
                && !step.rules().isAtLeastOnce()) {
            throw refusal(
                    "its reader has given committed items again, and may have counted them twice in what it keeps under "
                            + state.keys().stream()
                                    .filter(key -> !positions.contains(key))
                                    .toList());
        }
    }

    /** Tells whether the reader keeps more than its position in the context, such as a total of what it has read. */
    private boolean keepsTotals() {
        return !positions.containsAll(state.keys());
    }

    private @Nullable Read readOnce(ItemReader<?> reader) throws Exception {
        while (true) {
            Object item;
            try {
                item = reader.read();
            } catch (Exception e) {
                List<Throwable> causes = Failure.causes(e);
                long hash = ContentHash.of(causes.get(causes.size() - 1).toString());
                if (failuresToPassOver.getOrDefault(hash, 0) > 0) {
                    failuresToPassOver.merge(hash, -1, Integer::sum);
                    continue;
                }
                if (failures.size() < MAX_FAILURES) {
                    failures.merge(hash, 1, Integer::sum);
                }
                throw e;
            }
            if (item != null && candidates.isEmpty()) {
                candidates = candidatesFor(item);
            }
            return item == null ? null : new Read(item, hashesOf(item, candidates, parts.get()));
        }
    }

    static long[] hashesOf(Object item, List<Candidate> candidates, ReaderParts reader) {
        long[] hashes = ItemKeys.hashesOf(item, candidates);
        int delegate = reader.presentDelegate();
        for (int index = 0; delegate > 0 && index < hashes.length; index++) {
            hashes[index] = ContentHash.append(hashes[index], delegate);
        }
        return hashes;
    }

    private List<Candidate> candidatesFor(Object item) {
        List<String> declared = step.rules().itemKeyProperties();

        if (!declared.isEmpty() && !ItemKeys.namesOf(item).containsAll(declared)) {
            throw new CannotResumeException("Step '%s' has the item key %s, but its items have the properties %s"
                    .formatted(step.rules().step(), declared, ItemKeys.namesOf(item)));
        }
        return ItemKeys.candidatesFor(item, declared, parts.get());
    }

    private static List<CommittedKeys> load(
            KeyLog log, List<Candidate> candidates, int from, int to, StepReader.Setup step) {
        List<CommittedKeys> committed = log.load(candidates.size(), from, to);
        if (committed == null) {
            throw new CannotResumeException(
                    "Step '%s' cannot resume, because the keys of its committed items have been deleted from partita_item_keys"
                            .formatted(step.rules().step()));
        }
        return committed;
    }

    private CatchUp<Read> catchUpWith(int from, int to) {
        List<CommittedKeys> committed = load(log, candidates, from, to, step);
        // A key that has been declared since holds if it is one of those that were recorded.
        List<String> declared = step.rules().itemKeyProperties();
        List<Candidate> rated = candidates.stream()
                .map(candidate -> !declared.isEmpty() && candidate.properties().equals(declared)
                        ? new Candidate(declared, ItemKeys.Kind.KNOWN)
                        : candidate)
                .toList();
        return new CatchUp<>(
                rated,
                committed,
                new CatchUp.Facts(
                        step.rules().input(),
                        !positions.isEmpty(),
                        parts.get().savesNoRowCount(),
                        endedIn != 0 && endedIn != step.launch(),
                        step.rules().isAtLeastOnce()),
                this::refusal,
                // Its entities would otherwise pile up in the one transaction of the catch-up.
                read -> Entities.detach(read.item()));
    }

    private int committedItems() {
        return candidates.isEmpty() ? 0 : Math.toIntExact(log.size() / candidates.size());
    }

    private CannotResumeException refusal(String reason) {
        return new CannotResumeException(
                "Step '%1$s' cannot resume, because %2$s. Set partita.steps.%1$s.input to fixed if its reader gives the committed items again (first, if they have no key), or to shrinking if it does not, and restart. To let it always resume by itself, set partita.steps.%1$s.item-key to the properties that tell its items apart."
                        .formatted(step.rules().step(), reason));
    }
}
