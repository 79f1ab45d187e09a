package dev.partita.internal.springbatch.reader;

import dev.partita.StepRules;
import dev.partita.internal.springbatch.reader.ItemKeys.Candidate;
import dev.partita.internal.springbatch.reader.ItemKeys.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for each item of a reader that has started over, whether it has committed before. An item whose key is new
 * passes at once. One whose key has committed is held back until the evidence shows whether it is that same item, because
 * the input stands still, or another with the same key, because the input has shrunk.
 *
 * <p>It is given items by {@link #offer}, and gives those that are still to be done by {@link #poll}.
 */
final class CatchUp<T> {

    /**
     * What is known about the reader.
     *
     * @param declared what the step says of its input, if anything
     * @param savesPosition whether stock Spring Batch would have resumed it at a position, and not from its start
     * @param savesNoRowCount see {@link ReaderParts#savesNoRowCount}
     * @param restarted whether the step had read all its items, failed even so, and has been restarted
     * @param mayRepeat whether the step is at-least-once, so that a doubt is no reason to refuse
     */
    record Facts(
            StepRules.@Nullable Input declared,
            boolean savesPosition,
            boolean savesNoRowCount,
            boolean restarted,
            boolean mayRepeat) {

        /** A listener may have failed the step for what was filtered or skipped. If the input still has that, it is tried again. */
        boolean triesUnwrittenAgain() {
            return restarted && !savesPosition;
        }
    }

    private record Held<T>(T item, boolean hasCommittedKey) {}

    /** With so many held back, the evidence so far decides. */
    static final int MAX_HELD = 10_000;

    private final List<Candidate> candidates;
    private final List<CommittedKeys> committed;
    private final int best;
    private final Facts facts;
    private final Function<String, RuntimeException> refusal;
    private final Consumer<T> onPassedOver;

    /** The candidates by which every item so far has committed. */
    private final BitSet unbroken = new BitSet();

    private final List<Held<T>> held = new ArrayList<>();
    private final Queue<T> toDo = new ArrayDeque<>();

    /** Without a key that the step leaves alone, a fixed input can be resumed only by the number of its items. */
    private final boolean byCount;

    private int offered;

    /** Whether the first item has anything in common with a committed one. */
    private boolean resembles;

    private boolean passedOver;
    private boolean cameFirst;
    private boolean over;

    /** @param refusal is given the reason why the step cannot resume */
    CatchUp(
            List<Candidate> candidates,
            List<CommittedKeys> committed,
            Facts facts,
            Function<String, RuntimeException> refusal,
            Consumer<T> onPassedOver) {
        this.onPassedOver = onPassedOver;
        this.candidates = candidates;
        this.committed = committed;
        this.facts = facts;
        this.refusal = refusal;
        this.best = IntStream.range(0, candidates.size())
                .boxed()
                .min(Comparator.<Integer, Boolean>comparing(index -> isConstant(committed.get(index)))
                        .thenComparing(index -> candidates.get(index).kind())
                        .thenComparing(index -> -committed.get(index).distinct()))
                .orElseThrow();
        // A value that repeats, such as a currency, may repeat in the same way among the items that are left.
        IntStream.range(0, candidates.size())
                .filter(index -> committed.get(index).distinct() > 1
                        && (index == best || committed.get(index).hasNoDuplicates()))
                .forEach(unbroken::set);
        this.byCount = facts.declared() == StepRules.Input.FIXED && (!isNamed() || isConstant(key()));
        this.over = key().size() == 0;
    }

    void offer(T item, long[] hashes) {
        if (over) {
            toDo.add(item);
            return;
        }
        if (offered == 0) {
            resembles = IntStream.range(0, hashes.length)
                    .anyMatch(index -> committed.get(index).distinct() > 1
                            && committed.get(index).contains(hashes[index]));
        }
        if (byCount) {
            held.add(new Held<>(item, true));
            passOver();
            cameFirst = ++offered == key().size();
            over = cameFirst;
            return;
        }
        boolean hasCommittedKey = key().take(hashes[best]);
        boolean wasUnbroken = !unbroken.isEmpty();
        for (int index = unbroken.nextSetBit(0); index >= 0; index = unbroken.nextSetBit(index + 1)) {
            unbroken.set(
                    index,
                    index == best ? hasCommittedKey : committed.get(index).take(hashes[index]));
        }
        held.add(new Held<>(item, hasCommittedKey));
        offered++;
        if (!unbroken.isEmpty()) {
            cameFirst = offered == key().size();
            over = cameFirst;
            if (cameFirst || held.size() >= MAX_HELD) {
                passOver();
            }
            return;
        }
        if (wasUnbroken || offered == 1) {
            passNewKeys();
        } else if (!hasCommittedKey) {
            toDo.add(held.remove(held.size() - 1).item());
        }
        if (held.size() >= MAX_HELD) {
            decide();
        }
    }

    /** Learns that the reader has no more items. */
    void end() {
        over |= byCount;
        if (!over && offered > 0 && !unbroken.isEmpty()) {
            // All that it gave had committed, and some committed items are gone.
            unbroken.clear();
            if (held.stream().anyMatch(one -> !one.hasCommittedKey())) {
                passNewKeys();
            }
        }
        if (!over) {
            decide();
        }
        over = true;
    }

    /** Learns that reading the first item has written. Unless that item is a committed one, reading consumes the input. */
    void readerHasWritten(long[] first) {
        if (candidates.get(best).kind() != Kind.KNOWN && !(key().hasNoDuplicates() && key().contains(first[best]))) {
            release();
        }
    }

    /** Lets every item pass, held or to come: the input is known to shrink. */
    private void release() {
        held.forEach(one -> toDo.add(one.item()));
        held.clear();
        over = true;
    }

    @Nullable
    T poll() {
        return toDo.poll();
    }

    /** Tells whether the reader's position says all: each item before it is done, and none after it. */
    boolean hasCaughtUp() {
        return over && toDo.isEmpty();
    }

    /** Tells whether exactly the committed items came again, before any other. */
    boolean committedCameFirst() {
        return cameFirst;
    }

    boolean hasPassedOver() {
        return passedOver;
    }

    private void passNewKeys() {
        requireStableKey();
        held.stream().filter(one -> !one.hasCommittedKey()).forEach(one -> toDo.add(one.item()));
        held.removeIf(one -> !one.hasCommittedKey());
    }

    /** An item that matches no committed key is new only if the step cannot have changed the key. */
    private void requireStableKey() {
        boolean doubtful = facts.savesPosition()
                ? !isNamed() || isConstant(key())
                : candidates.get(best).kind() == Kind.OTHER && resembles && !facts.savesNoRowCount();
        if (doubtful && !facts.mayRepeat()) {
            throw refusal.apply(
                    "its reader seems to give other items first than the %d that have committed, and they have no property that is surely a key"
                            .formatted(key().size()));
        }
    }

    private boolean isNamed() {
        Kind kind = candidates.get(best).kind();
        return kind == Kind.KNOWN || kind == Kind.LIKELY;
    }

    private void decide() {
        CommittedKeys key = key();
        boolean mostReturned = key.returned() > key.size() / 2 || held.size() >= MAX_HELD;
        if (held.isEmpty() && (!passedOver || key.seemsUnique())) {
            return;
        }
        if (facts.triesUnwrittenAgain() && !passedOver && key.onlyUnwrittenReturned() && key.returned() < key.size()) {
            release();
            return;
        }
        if (facts.declared() == StepRules.Input.FIXED
                || (key.seemsUnique()
                        && (mostReturned
                                || key.onlyUnwrittenReturned()
                                || candidates.get(best).kind() == Kind.KNOWN))) {
            passOver();
            return;
        }
        boolean allReturned = key.returned() == key.size() && !key.hasNoDuplicates();
        boolean shrank =
                !key.seemsUnique() && !passedOver && (!mostReturned || (facts.savesNoRowCount() && !allReturned));
        if (!shrank && !facts.mayRepeat()) {
            throw refusal.apply("of the %d items that have committed, its reader gives %d again by %s, which %s"
                    .formatted(
                            key.size(),
                            key.returned(),
                            candidates.get(best).describe(),
                            key.seemsUnique() ? "may not be their key" : "is not unique"));
        }
        release();
    }

    private void passOver() {
        passedOver = true;
        held.forEach(one -> onPassedOver.accept(one.item()));
        held.clear();
    }

    private CommittedKeys key() {
        return committed.get(best);
    }

    private static boolean isConstant(CommittedKeys keys) {
        return keys.distinct() == 1 && keys.size() > 1;
    }
}
