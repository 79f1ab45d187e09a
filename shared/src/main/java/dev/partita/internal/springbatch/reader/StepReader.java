package dev.partita.internal.springbatch.reader;

import static java.util.Objects.requireNonNullElse;

import dev.partita.StepRules;
import dev.partita.internal.model.Reject;
import dev.partita.internal.model.Skip;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.reader.ItemKeys.Candidate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.core.io.Resource;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.json.JsonMapper;

/**
 * A chunk step's reader during one execution. It gives exactly the items that no earlier execution has committed, and
 * decides here how it knows them:
 *
 * <ul>
 *   <li>A reader that counts rows, or saves no position, goes by the items' keys: {@link KeyProgress}.
 *   <li>A file goes by its position, once a {@link FileDigest} has shown that this still holds.
 *   <li>A queue, or a reader that keeps a cursor of its own, is trusted.
 *   <li>A step that has completed gets only its rejects, from a {@link RejectRerun}.
 * </ul>
 */
public final class StepReader implements ItemReader<Object> {

    /**
     * The parts of the step that concern its reader.
     *
     * @param streams the step's streams that are readers
     * @param scanOffsetKey under which stock Spring Batch notes how far a scan has come
     * @param launch tells one start or restart of the run from the next
     * @param watchWrites returns a test of whether the step's transaction has written since that call
     * @param maySkip whether the step may have rejects, for whose rerun the reader must be able to start over
     * @param rejects if the step has completed, and is to run only some of these again; otherwise null
     */
    public record Setup(
            ItemReader<?> reader,
            List<ItemStream> streams,
            String scanOffsetKey,
            StepRules rules,
            long launch,
            ItemKeyStore keyStore,
            Supplier<BooleanSupplier> watchWrites,
            boolean maySkip,
            @Nullable List<Reject> rejects) {}

    private final Setup setup;
    private final StepExecution execution;
    private final ExecutionContext context;
    private final ReaderState state;
    private final ScanProgress scan;
    private final RejectTexts texts;
    private final @Nullable RejectRerun rerun;

    /** Not before the first read, since a scoped reader that is no stream is created only then. */
    private final Supplier<ReaderParts> parts;

    /** Until the first checkpoint, keys are recorded in case the reader turns out to need them. */
    private @Nullable KeyProgress keys;

    private @Nullable FileDigest file;
    private @Nullable UnfinishedItems unfinished;
    private @Nullable ItemReader<?> source;
    private boolean goesByKeys;
    private boolean decided;
    private boolean savesState;
    private boolean fileHasChanged;
    private int itemsRead;

    public StepReader(Setup setup, StepExecution execution) {
        this.setup = setup;
        this.execution = execution;
        this.context = execution.getExecutionContext();
        this.state = new ReaderState(context);
        this.scan = new ScanProgress(context, setup.scanOffsetKey());
        this.parts = SingletonSupplier.of(() -> ReaderParts.of(setup.reader()));
        this.texts = new RejectTexts(execution);
        this.rerun = setup.rejects() == null ? null : new RejectRerun(setup.rejects(), setup, context, parts, texts);
        this.goesByKeys = context.containsKey(KeyProgress.KEY);
        this.decided = goesByKeys || scan.isResuming();
        this.savesState = rerun != null || !state.keys().isEmpty();
        this.keys = scan.isResuming()
                ? null
                : new KeyProgress(KeyProgress.savedIn(context), state, setup, parts, this::reopen);
    }

    /** Tells whether the position that a checkpoint has for the reader is not where the committed items end. */
    public static boolean isBehindIn(ExecutionContext checkpoint) {
        return checkpoint.containsKey(ScanProgress.KEY)
                || KeyProgress.savedIn(checkpoint).behind();
    }

    /** Tells whether it passes over committed items where stock Spring Batch would have started over. */
    public static boolean resumesWithoutPosition(ExecutionContext checkpoint) {
        return (checkpoint.containsKey(KeyProgress.KEY) || checkpoint.containsKey(FileDigest.KEY))
                && new ReaderState(checkpoint).keys().isEmpty();
    }

    public static void deleteKeys(ExecutionContext context, Supplier<ItemKeyStore> store) {
        KeyProgress.savedIn(context).segments().forEach(segment -> store.get().delete(segment.id()));
    }

    /** Makes a reader that saves no position give every item again. */
    public static void forget(ExecutionContext context) {
        context.toMap().keySet().stream()
                .filter(key -> key.equals(KeyProgress.KEY)
                        || key.equals(FileDigest.KEY)
                        || key.equals(RejectRerun.KEY)
                        || ReaderState.isOwnKey(key))
                .toList()
                .forEach(context::remove);
    }

    /** Returns the places among all items of the unwritten ones. Those are the last, but for any filtered or skipped. */
    @SuppressWarnings("ReferenceEquality")
    static List<Integer> placesOf(List<?> unwritten, List<Object> all) {
        Deque<Integer> places = new ArrayDeque<>();
        for (int place = all.size() - 1; place >= 0 && places.size() < unwritten.size(); place--) {
            if (all.get(place) == unwritten.get(unwritten.size() - 1 - places.size())) {
                places.addFirst(place);
            }
        }
        return new ArrayList<>(places);
    }

    /** Opens one of the step's streams that is a reader. */
    public void open(ItemStream stream) {
        KeyProgress known = keys;
        if (rerun != null && isOwn(stream)) {
            if (context.containsKey(FileDigest.KEY)) {
                parts.get().fileRange().ifPresent(range -> range.allowMendedFile(new ExecutionContext(context)));
            }
            state.asAtStart(key -> true, () -> stream.open(context));
        } else if (known != null && goesByKeys && isOwn(stream)) {
            state.asAtStart(known.positions()::contains, () -> stream.open(context));
        } else {
            stream.open(context);
        }
    }

    @Override
    public @Nullable Object read() throws Exception {
        if (source == null) {
            source = rerun != null ? rerun::read : start();
        }
        Object item = source.read();
        itemsRead += item == null ? 0 : 1;
        return item;
    }

    /** Reads an item again that the reader had taken in a transaction which has rolled back. */
    public @Nullable Object readAgain() throws Exception {
        return setup.reader().read();
    }

    /** Tells whether the last item is one that a scan has left. As in the scan, each of those commits by itself. */
    public boolean endsChunk() {
        return scan.isResuming();
    }

    /** Tells whether reading may take an item out of the input. Spring Batch's own readers of rows and files do not. */
    public boolean mayConsume() {
        return rerun == null && !parts.get().countsRows() && file == null;
    }

    /** Tells whether it needs to know if reading writes. */
    public boolean mayCatchUp() {
        return (goesByKeys || rerun != null) && source == null;
    }

    /** Tells whether the reader has saved anything in the context. */
    public boolean savesState() {
        return savesState;
    }

    /** Makes the record of a skip. Call it before {@link #save}. */
    public Reject rejectOf(Skip skip, int number) {
        Object item = skip.item();
        Candidate candidate = keyOf(item);
        FileDigest.Read read = file == null ? null : file.take(requireNonNullElse(item, skip.cause()));
        String key = item == null ? RejectTexts.lineOf(skip.cause()) : null;
        // An item of a file that is its own key is the whole line.
        if (item != null
                && candidate != null
                && !(file != null && candidate.properties().isEmpty())) {
            key = texts.keyOf(item, candidate);
        }
        Long hash = null;
        Long place = null;
        if (read != null) {
            key = requireNonNullElse(key, "record " + read.place());
            hash = read.hash();
            place = read.place();
        } else if (candidate != null && file == null) {
            context.putString(RejectRerun.KEY, JsonMapper.shared().writeValueAsString(candidate));
            if (item != null && isSafeToFindBy(candidate)) {
                hash = ItemKeys.hashesOf(item, List.of(candidate))[0];
            }
        }
        return new Reject(
                number, skip.phase(), Reject.Status.REJECTED, key, hash, place, texts.causeOf(skip.cause()), null);
    }

    /** Returns why a rerun could not find the reject's item again, or null if it could. */
    public @Nullable String obstacleToRerunOf(Reject reject) {
        if (parts.get().readsQueue() || unfinished != null) {
            return "its reader gives each item only once";
        }
        boolean isLineAmongKeys = reject.key() != null && hasDeclaredKey() && keys != null;
        return reject.hash() != null || isLineAmongKeys
                ? null
                : "a skipped item has no known key (for later runs, set partita.steps.%s.item-key)"
                        .formatted(setup.rules().step());
    }

    /** Returns null unless the step is given only its rejects. */
    public @Nullable RejectRerun rerun() {
        return rerun;
    }

    /**
     * Adds to the context what the next execution needs, as the last work of a transaction.
     *
     * @param unwritten the items that have been read, and that the step is still to write one by one
     * @param dropped the items that commit now, and have been filtered or skipped
     * @return what to run once the transaction has committed
     */
    public Runnable save(List<?> unwritten, List<?> dropped) {
        if (source == null) {
            return () -> {};
        }
        if (rerun != null) {
            if (rerun.hasReadSameFile()) {
                state.save(ownStreams());
            }
            return () -> {};
        }
        if (!decided) {
            decide();
        }
        context.remove(setup.scanOffsetKey());
        if (unwritten.isEmpty() && !scan.isResuming()) {
            saveState();
        } else if (!goesByKeys
                && (file != null || !state.changesBy(setup.streams()).isEmpty())) {
            scan.saveTo(context, unwritten);
            if (file != null) {
                file.saveScanTo(context);
            }
        }
        if (keys != null) {
            keys.saveTo(context, unwritten, dropped);
        }
        List<?> left = List.copyOf(unwritten);
        UnfinishedItems inMemory = unfinished;
        return inMemory == null ? () -> {} : () -> inMemory.committed(left);
    }

    private ItemReader<?> start() {
        ItemReader<?> reader = JobStructure.withoutStepScopeProxy(setup.reader(), ItemReader.class);
        UnfinishedItems inMemory = UnfinishedItems.of(
                setup.reader(),
                execution.getJobExecution().getJobInstance().getId(),
                setup.rules().step(),
                execution.getStepName());
        unfinished = inMemory;
        ItemReader<?> whole = inMemory == null ? reader : () -> inMemory.read(reader);
        // A range resumes by itself, and needs the digest only for its rejects.
        boolean skipsInRange = setup.maySkip() && parts.get().fileRange().isPresent();
        if (!goesByKeys && (skipsInRange || (!hasDeclaredKey() && parts.get().readsOnlyFiles()))) {
            FileDigest digest = resumeFile();
            file = digest;
            keys = null;
            decided = true;
            return () -> scan.read(() -> digest.read(whole), () -> {
                if (fileHasChanged && !digest.matchesScan()) {
                    throw changedFile("the records");
                }
            });
        }
        ItemReader<?> pastScan = () -> goesByKeys ? whole.read() : scan.read(whole, () -> {});
        return () -> keys == null ? pastScan.read() : keys.read(pastScan);
    }

    /** A reader of the application's that saves a state is trusted, unless that is an index into a list that it holds. */
    private void decide() {
        ReaderParts reader = parts.get();
        Map<String, Object> saved = state.changesBy(ownStreams());
        List<String> indexes = saved.keySet().stream()
                .filter(key -> saved.get(key) instanceof Number number
                        && number.longValue() == itemsRead
                        && !context.containsKey(key)
                        && reader.holdsItems())
                .toList();
        goesByKeys = !reader.readsQueue()
                && (hasDeclaredKey() || reader.countsRows() || saved.isEmpty() || !indexes.isEmpty());
        if (goesByKeys && keys != null) {
            keys.positions().addAll(indexes);
        } else {
            keys = null;
            savesState |= !saved.isEmpty();
        }
        decided = true;
    }

    private void saveState() {
        if (goesByKeys || file != null || setup.maySkip()) {
            state.save(ownStreams());
            savesState = !state.keys().isEmpty() || !(goesByKeys || file != null);
            setup.streams().stream().filter(stream -> !isOwn(stream)).forEach(stream -> stream.update(context));
        } else {
            setup.streams().forEach(stream -> stream.update(context));
            savesState = true;
        }
        if (file != null) {
            file.saveTo(context);
        }
        scan.readerPositionSaved(context);
    }

    private FileDigest resumeFile() {
        FileDigest digest = new FileDigest(parts.get().files());
        FileDigest.Saved saved = FileDigest.savedIn(context);
        if (saved == null) {
            return digest;
        }
        fileHasChanged = !digest.isSameVersionAs(saved) && setup.rules().input() != StepRules.Input.FIXED;
        if (savesState && !fileHasChanged) {
            digest.continueFrom(saved);
            return digest;
        }
        if (savesState) {
            state.asAtStart(key -> true, this::reopen);
        }
        if (setup.rules().input() == StepRules.Input.SHRINKING && fileHasChanged) {
            scan.startOver();
            return digest;
        }
        if (!digest.passOver(saved, setup.reader()) && fileHasChanged) {
            throw changedFile("the %d records".formatted(saved.reads()));
        }
        if (!state.keys().stream().allMatch(ReaderState::isPosition)) {
            reopen();
        }
        return digest;
    }

    private CannotResumeException changedFile(String records) {
        List<Resource> files = parts.get().files();
        return new CannotResumeException(
                "Step '%1$s' cannot resume, because %2$s no longer begins with %3$s that have committed. Put those back as they were, and restart. If they have only been corrected, set partita.steps.%1$s.input=fixed to go on after them; if they have been taken out, set it to shrinking."
                        .formatted(
                                setup.rules().step(),
                                files.size() == 1 ? files.get(0).getDescription() : "its input",
                                records));
    }

    /** Returns the one key by which all of the step's rejects are recorded, or null if nothing looks like a key. */
    private @Nullable Candidate keyOf(@Nullable Object item) {
        if (context.get(RejectRerun.KEY) instanceof String json) {
            return JsonMapper.shared().readValue(json, Candidate.class);
        }
        if (item == null && !hasDeclaredKey()) {
            return null;
        }
        List<Candidate> candidates = keys != null && !keys.candidates().isEmpty()
                ? keys.candidates()
                : ItemKeys.candidatesFor(
                        requireNonNullElse(item, ""), setup.rules().itemKeyProperties(), parts.get());
        return candidates.get(0).kind().compareTo(ItemKeys.Kind.LIKELY) <= 0 ? candidates.get(0) : null;
    }

    /** Without the keys of the written items, a rerun would not notice that one of them has the key of a deleted reject. */
    private boolean isSafeToFindBy(Candidate key) {
        if (!decided) {
            decide();
        }
        return keys != null
                || key.kind() == ItemKeys.Kind.KNOWN
                || List.of("id").containsAll(key.properties());
    }

    private boolean hasDeclaredKey() {
        return !setup.rules().itemKeyProperties().isEmpty();
    }

    private void reopen() {
        ownStreams().forEach(ItemStream::close);
        ownStreams().forEach(stream -> stream.open(context));
    }

    private List<ItemStream> ownStreams() {
        return setup.streams().stream().filter(this::isOwn).toList();
    }

    /** Any other reader among the step's streams serves its processor, say, and keeps its own position. */
    private boolean isOwn(ItemStream stream) {
        return stream.equals(setup.reader()) || parts.get().contains(JobStructure.withoutProxies(stream));
    }
}
