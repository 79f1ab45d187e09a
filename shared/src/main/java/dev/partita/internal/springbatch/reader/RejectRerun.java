package dev.partita.internal.springbatch.reader;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.Reject;
import dev.partita.internal.model.Reject.Status;
import dev.partita.internal.model.Skip;
import dev.partita.internal.objects.ContentHash;
import dev.partita.internal.springbatch.reader.ItemKeys.Candidate;
import dev.partita.internal.writes.Entities;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * Gives a completed step only the rejects that are to run again. It reads the whole input before it gives any, because only
 * that shows whether an item is the rejected one, and not one that has been written. Where it cannot tell, the reject stays.
 *
 * <p>What becomes of each reject commits with its chunk, so an execution that resumes looks only for the others.
 */
public final class RejectRerun {

    /** The key by which the rejects have been recorded, as JSON. */
    static final String KEY = "partita.rejects.key";

    /** A read of the input: an item, or the exception in its place. */
    private record Read(@Nullable Object item, @Nullable Exception failure, boolean managed) {}

    private record Found(Reject reject, Object item, boolean managed) {}

    private final List<Reject> rejects;
    private final StepReader.Setup step;
    private final ExecutionContext context;
    private final Supplier<ReaderParts> parts;
    private final RejectTexts texts;

    private final Deque<Found> waiting = new ArrayDeque<>();
    private final List<Found> uncommitted = new ArrayList<>();
    private final List<Reject> leftOut = new ArrayList<>();
    private boolean searched;
    private boolean hasReadSameFile;

    RejectRerun(
            List<Reject> rejects,
            StepReader.Setup step,
            ExecutionContext context,
            Supplier<ReaderParts> parts,
            RejectTexts texts) {
        this.rejects = rejects;
        this.step = step;
        this.context = context;
        this.parts = parts;
        this.texts = texts;
    }

    @Nullable
    Object read() {
        if (!searched && rejects.stream().anyMatch(RejectRerun::isDue)) {
            FileDigest.Saved file = FileDigest.savedIn(context);
            if (file != null) {
                searchByPlace(file);
            } else {
                searchByKey();
            }
        }
        searched = true;
        for (Found next = waiting.poll(); next != null; next = waiting.poll()) {
            // It may have been read in an earlier transaction.
            Object item = next.managed() ? Entities.reload(next.item()) : next.item();
            if (item != null) {
                uncommitted.add(new Found(next.reject(), item, next.managed()));
                return item;
            }
            leftOut.add(missing(next.reject()));
        }
        return null;
    }

    /** Tells whether what the reader has added up is of the whole input, with its mended records. */
    boolean hasReadSameFile() {
        return hasReadSameFile;
    }

    /** Returns the rejects that the step has not been given. Call it when it has had all others. */
    public List<Reject> leftOut() {
        return leftOut;
    }

    /** Returns what has become of the rejects whose items commit now. See {@link StepReader#save} for the parameters. */
    public List<Reject> outcomes(List<Skip> skips, List<?> unwritten, List<?> dropped) {
        List<Found> done = new ArrayList<>(uncommitted);
        List<Integer> places =
                StepReader.placesOf(unwritten, done.stream().map(Found::item).toList());
        uncommitted.clear();
        places.forEach(place -> uncommitted.add(done.remove(place - uncommitted.size())));
        List<Reject> outcomes = new ArrayList<>();
        for (Skip skip : skips) {
            List<Integer> place = StepReader.placesOf(
                    skip.item() == null ? List.of() : List.of(skip.item()),
                    done.stream().map(Found::item).toList());
            if (place.isEmpty()) {
                throw refusal("it has skipped an item without telling which", skip.cause());
            }
            outcomes.add(
                    done.remove((int) place.get(0)).reject().failedAgain(skip.phase(), texts.causeOf(skip.cause())));
        }
        Set<Object> filtered = Collections.newSetFromMap(new IdentityHashMap<>());
        filtered.addAll(dropped);
        for (Found found : done) {
            String note =
                    filtered.contains(found.item()) ? "The processor has filtered it, so it was not written." : null;
            outcomes.add(found.reject().with(Status.RESOLVED, note));
        }
        return outcomes;
    }

    /** The places hold if the file has as many records as it had, and all but the rejected ones are the same. */
    private void searchByPlace(FileDigest.Saved file) {
        Map<Long, Reject> byPlace = new HashMap<>();
        rejects.forEach(reject -> byPlace.put(reject.place(), reject));
        Map<Reject, Read> found = new LinkedHashMap<>();
        BooleanSupplier hasWritten = step.watchWrites().get();
        long reads = 0;
        long digest = 0;
        for (Read read; reads <= file.reads() && (read = next(hasWritten)) != null; ) {
            Reject reject = byPlace.get(++reads);
            digest = ContentHash.append(
                    digest, reject == null ? ContentHash.of(read.item()) : requireNonNull(reject.hash()));
            if (reject != null && isDue(reject)) {
                found.put(reject, read);
            }
        }
        // The items of an untouched file differ if the reader puts the time in them, say.
        boolean untouched =
                parts.get().readsOnlyFiles() && new FileDigest(parts.get().files()).isSameVersionAs(file);
        hasReadSameFile = reads == file.reads() && (digest == file.digest() || untouched);
        for (Reject reject : due(any -> true)) {
            if (hasReadSameFile && found.containsKey(reject)) {
                take(reject, found.get(reject));
            } else {
                leftOut.add(
                        reject.with(
                                Status.REJECTED,
                                "The file has changed in more than its rejected records. Mend those in their places, add and remove none, and rerun."));
            }
        }
    }

    /** A line that could not be parsed has no key yet. Those lines are the reads that the step has never had, in order. */
    private void searchByKey() {
        List<Candidate> key = List.of(JsonMapper.shared().readValue(context.getString(KEY), Candidate.class));
        KeyProgress.Saved saved = KeyProgress.savedIn(context);
        CommittedKeys committed = saved.firstKeys(step);
        List<Candidate> committedBy = saved.candidates().isEmpty() ? key : saved.candidates();
        Map<Long, List<Reject>> byHash = rejects.stream()
                .filter(reject -> reject.hash() != null)
                .collect(Collectors.groupingBy(reject -> requireNonNull(reject.hash())));
        List<Reject> lines = due(reject -> reject.hash() == null);
        Map<Long, Deque<Read>> found = new HashMap<>();
        List<Read> unknown = new ArrayList<>();
        Map<Long, Boolean> written = new HashMap<>();

        BooleanSupplier hasWritten = step.watchWrites().get();
        for (Read read = next(hasWritten); read != null; read = next(hasWritten)) {
            Object item = read.item();
            boolean isUnknown = item == null;
            if (item != null) {
                long hash = ItemKeys.hashesOf(item, key)[0];
                long asCommitted = KeyProgress.hashesOf(item, committedBy, parts.get())[0];
                if (byHash.containsKey(hash)) {
                    Deque<Read> same = found.computeIfAbsent(hash, first -> new ArrayDeque<>());
                    written.merge(hash, committed.containsWritten(asCommitted), Boolean::logicalOr);
                    if (same.size() <= byHash.get(hash).size()) {
                        same.add(read);
                    }
                    continue;
                }
                isUnknown = !committed.contains(asCommitted);
                Entities.detach(item);
            } else if (RejectTexts.lineOf(requireNonNull(read.failure())) == null) {
                throw refusal("its reader has failed", read.failure());
            }
            if (isUnknown && unknown.size() <= rejects.size()) {
                unknown.add(read);
            }
        }

        for (Reject reject : due(one -> one.hash() != null)) {
            List<Reject> same = requireNonNull(byHash.get(reject.hash()));
            Deque<Read> reads = found.getOrDefault(reject.hash(), new ArrayDeque<>());
            if (reads.isEmpty()) {
                leftOut.add(missing(reject));
            } else if (reads.size() > same.size()
                    || written.getOrDefault(reject.hash(), false)
                    || !same.stream().allMatch(RejectRerun::isDue)) {
                leftOut.add(
                        reject.with(
                                Status.REJECTED,
                                "Another item has the same key, so this one cannot be told from it. Process it in another run, or redo its partition."));
            } else {
                take(reject, reads.remove());
            }
        }
        for (int place = 0; place < lines.size(); place++) {
            Reject line = lines.get(place);
            if (unknown.size() != lines.size()) {
                leftOut.add(
                        line.with(
                                Status.REJECTED,
                                "The file has gained or lost records, or a key in it has changed. Mend the rejected lines in their places, add and remove none, and rerun."));
            } else {
                Object item = unknown.get(place).item();
                take(item == null ? line : line.withHash(ItemKeys.hashesOf(item, key)[0]), unknown.get(place));
            }
        }
    }

    private void take(Reject reject, Read read) {
        if (read.item() != null) {
            waiting.add(new Found(reject, read.item(), read.managed()));
        } else {
            leftOut.add(reject.failedAgain(Reject.Phase.READ, texts.causeOf(requireNonNull(read.failure()))));
        }
    }

    /** Returns null at the end of the input. */
    private @Nullable Read next(BooleanSupplier hasWritten) {
        Object item;
        try {
            item = step.reader().read();
        } catch (Exception e) {
            return new Read(null, e, false);
        }
        if (item != null && hasWritten.getAsBoolean()) {
            throw refusal("its reader writes, and would use up the other items", null);
        }
        return item == null ? null : new Read(item, null, Entities.isManaged(item));
    }

    private List<Reject> due(Predicate<Reject> chosen) {
        return rejects.stream().filter(RejectRerun::isDue).filter(chosen).toList();
    }

    private static boolean isDue(Reject reject) {
        return reject.status() == Status.RERUNNING;
    }

    private static Reject missing(Reject reject) {
        return reject.with(Status.MISSING, "The input no longer holds it. Put it back under the same key, and rerun.");
    }

    private CannotResumeException refusal(String reason, @Nullable Throwable cause) {
        var refusal = new CannotResumeException(
                "Step '%s' cannot rerun its rejects, because %s. Mend that and restart, or redo the partition."
                        .formatted(step.rules().step(), reason));
        refusal.initCause(cause);
        return refusal;
    }
}
