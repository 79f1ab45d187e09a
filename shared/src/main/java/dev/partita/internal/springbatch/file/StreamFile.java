package dev.partita.internal.springbatch.file;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.springbatch.file.FileTable.Stage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * The file of a stock writer that opens with its step, or its parts. The writer always has a copy that no other
 * execution writes to. That of an output file is the attempt's. One on a plain path is given its copy here, which is
 * renamed into place when the step completes.
 */
final class StreamFile {

    /**
     * What the checkpoint says of a file on a plain path. The names of the components are stored, and must not change.
     *
     * @param folder the id of the hidden folder
     * @param copy the number of the execution whose copy goes with the checkpoint
     * @param found the target's length when the step began, or -1 if there was none; null if the step itself has made it
     */
    record Stored(
            String target,
            String folder,
            long copy,
            @Nullable Long found) {}

    static final String KEY_PREFIX = "partita.file.";

    private static final long ABSENT = -1;

    private final FileOwner owner;
    private final StockWriter writer;
    private final boolean plain;
    private final boolean appends;

    /** The writer's path as the application gave it. For parts, it is their prefix. */
    private final Path target;

    private WorkFolder folder;
    private Path own;
    private @Nullable Stored stored;
    private ExecutionContext committed = new ExecutionContext();
    private boolean resumes;
    private boolean publishedEarlier;
    private @Nullable Path shown;

    StreamFile(FileOwner owner, StockWriter writer) throws IOException {
        Path path = requireNonNull(writer.path());
        this.owner = owner;
        this.writer = writer;
        this.appends = writer.appends();
        this.plain = !(writer.resource() instanceof AttemptResource);
        this.target = writer.resource() instanceof AttemptResource output
                ? output.target().toAbsolutePath().normalize()
                : appends && Files.isSymbolicLink(path) && Files.exists(path) ? path.toRealPath() : path;
        this.own = path;
        this.folder = WorkFolder.beside(anchor(), owner.id());
    }

    StockWriter writer() {
        return writer;
    }

    boolean isPlain() {
        return plain;
    }

    boolean hasSameTargetAs(StreamFile other) {
        return targetOf(1).equals(other.targetOf(1));
    }

    String key() {
        return KEY_PREFIX + writer.name();
    }

    /** Makes the copy as the checkpoint left it, for the writer to open. */
    void prepare(ExecutionContext context) throws IOException {
        Stored earlier =
                plain && context.get(key()) instanceof String json ? Sql.JSON.readValue(json, Stored.class) : null;
        resumes = writer.prepareToResume(context);
        if (plain) {
            takeOver(earlier, context);
            writer.writeTo(own);
        }
        if (!resumes && !writer.hasParts() && earlier == null) {
            requireMayReplace();
        }
        fitCopyTo(context);
        committed = new ExecutionContext(context);
    }

    /** Tells whether the step's stream has opened the writer, and on this copy. */
    boolean isInUse() {
        return own.equals(writer.path()) && (writer.isOpen() || writer.hasParts());
    }

    /** A writer of the application's may have opened this one with an empty context. */
    boolean hasLostItsPlace() {
        return resumes && !writer.hasParts() && !writer.hasResumed();
    }

    /** Claims the target, once it is certain that the writer goes there. */
    void reserve() throws IOException {
        if (plain) {
            owner.reserve(targetOf(1));
        }
        if (appends && !resumes && !owner.finishedEarlier() && lengthOf(targetOf(1)) > 0) {
            owner.noteOlderContent(plain ? targetOf(1) : target);
        }
    }

    /** @param forced whether the writer would not have saved its position by itself */
    void requireEarlierLinesKept(boolean forced, ExecutionContext context) {
        if (plain
                && forced
                && !appends
                && !context.containsKey(key())
                && owner.step().getWriteCount() > 0) {
            throw new IllegalStateException(
                    "Items have been written to %s without a saved position, so the step would lose them by beginning that file anew. Cut it to the items that will not be read again, let the writer append, and restart."
                            .formatted(target));
        }
    }

    void saveTo(ExecutionContext context) {
        if (!publishedEarlier) {
            writer.stream().update(context);
            context.put(key(), stored == null ? null : Sql.JSON.writeValueAsString(stored));
        }
    }

    void noteCommit(ExecutionContext context) {
        committed = context;
    }

    /** A writer's counts, and the parts that it has begun, do not roll back by themselves. */
    void rewind() throws IOException {
        if (!Files.isDirectory(requireNonNull(ownOf(1).getParent()))) {
            throw new IllegalStateException(
                    "The step has been taken over, or its copy of %s has been deleted".formatted(target));
        }
        writer.forgetFile();
        ExecutionContext context = new ExecutionContext(committed);
        resumes = writer.prepareToResume(context);
        fitCopyTo(context);
        writer.stream().open(context);
    }

    /** Makes the copy once more, after the writer has emptied it. */
    void reopen(ExecutionContext context) throws IOException {
        if (!plain) {
            throw new IllegalStateException(
                    "The writer of %s has been opened without the step's context, and so has lost what was committed. Pass it the context that the step gives its streams."
                            .formatted(target));
        }
        writer.forgetFile();
        prepare(context);
        writer.stream().open(context);
    }

    void force() throws IOException {
        if (plain) {
            folder.force(owner.number());
        }
    }

    /** Deletes a copy that the writer has not used. */
    void discard() {
        if (plain) {
            folder.deleteOnly(owner.number());
        }
    }

    /** Moves the file into place while it is still open, because the application's code is about to look for it there. */
    void show(ExecutionContext context) throws IOException {
        if (plain && !publishedEarlier && shown == null) {
            requireTargetUnchanged();
            force();
            mark(owner.number(), Stage.SHOWN);
            shown = targetOf(writer.partIn(context));
            if (requireNonNull(stored).found() != null && Files.exists(shown) && !Files.exists(replaced())) {
                Path draft = Files.createTempFile(folder.root(), "draft", "");
                Files.move(
                        Files.copy(
                                shown, draft, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES),
                        replaced(),
                        StandardCopyOption.ATOMIC_MOVE);
            }
            folder.deleteAllBut(owner.number());
            folder.publish(owner.number());
            if (!writer.hasParts()) {
                // It may delete its file when it closes.
                writer.writeTo(target);
            }
        }
    }

    /** Takes back a file that has been shown, because the step has failed after all. */
    void hide() throws IOException {
        if (shown != null && Files.exists(shown)) {
            Files.move(
                    shown,
                    folder.fileOf(owner.number()).resolveSibling(shown.getFileName()),
                    StandardCopyOption.ATOMIC_MOVE);
            if (Files.exists(replaced())) {
                Files.move(replaced(), shown, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    /** Where the older file of the target's name waits while the new one is shown. */
    private Path replaced() {
        return folder.root().resolve("replaced");
    }

    /** Call it when the writer has closed, and the step has completed. Any later execution will then only rename this copy. */
    void markWhole(ExecutionContext context) throws IOException {
        if (!plain) {
            if (!writer.hasParts()) {
                requireMayReplace();
            }
        } else if (!publishedEarlier) {
            // Reading may take long, so the target is checked afterwards.
            owner.record(folder, owner.number(), read(context));
            if (shown == null) {
                requireTargetUnchanged();
                if (!writer.hasParts() && !appends && !Files.exists(own)) {
                    // The writer has deleted an empty file, and would have replaced this one with it.
                    Files.deleteIfExists(target);
                }
            } else if (Files.exists(shown)) {
                WorkFolder.forceFile(shown);
            }
            force();
            mark(owner.number(), Stage.WHOLE);
        }
    }

    void publish() throws IOException {
        if (plain) {
            if (!publishedEarlier) {
                folder.deleteAllBut(owner.number());
                publish(owner.number());
            }
            folder.delete();
        }
    }

    private void publish(long copy) throws IOException {
        folder.publish(copy);
        owner.confirm(folder, copy);
        mark(copy, Stage.PUBLISHED);
    }

    /** Reads the writer's files. Those that it has written and the copy lacks have been shown, and so are in place. */
    private List<OutputFile> read(ExecutionContext context) throws IOException {
        List<OutputFile> files = new ArrayList<>();
        for (int part = 1; part == 1 || writer.hasParts(); part++) {
            boolean inCopy = Files.exists(ownOf(part));
            if (!inCopy && part > writer.filesIn(context)) {
                break;
            }
            files.add(OutputFile.read(target, targetOf(part), inCopy ? ownOf(part) : targetOf(part)));
        }
        return files.isEmpty() ? List.of(OutputFile.none(target)) : files;
    }

    private void takeOver(@Nullable Stored earlier, ExecutionContext context) throws IOException {
        Path current = targetOf(writer.partIn(context));
        if (earlier == null) {
            begin(null);
            // A step that began without Partita's copies has written to the target itself.
            if (resumes && Files.exists(current)) {
                Files.copy(current, ownOf(writer.partIn(context)));
            }
            stored = new Stored(target.toString(), owner.id(), owner.number(), resumes ? null : lengthOf(target));
            return;
        }
        if (!earlier.target().equals(target.toString())) {
            throw new IllegalStateException(
                    "The step has begun to write %s, and is now to write %s. Build the path from what stays the same, such as job parameters."
                            .formatted(earlier.target(), target));
        }
        folder = WorkFolder.beside(anchor(), earlier.folder());
        Optional<FileTable.Mark> mark = owner.table()
                .get()
                .markOf(owner.run(), folder.root().toString())
                .filter(last -> last.copy() >= earlier.copy());
        long predecessor = mark.map(FileTable.Mark::copy).orElse(earlier.copy());
        Stage stage = mark.map(FileTable.Mark::stage).orElse(null);
        boolean notInPlace =
                stage == null || Files.exists(folder.fileOf(predecessor).resolveSibling(current.getFileName()));
        if (owner.finishedEarlier() && stage != null && isComplete(stage, predecessor, current)) {
            if (notInPlace) {
                stored = earlier;
                requireTargetUnchanged();
                stored = null;
            }
            if (stage == Stage.SHOWN) {
                owner.record(folder, predecessor, read(context));
            }
            if (stage != Stage.PUBLISHED) {
                publish(predecessor);
            }
            writeToNowhere(context);
            return;
        }
        begin(stage == Stage.PUBLISHED ? null : predecessor);
        Path copy = ownOf(writer.partIn(context));
        if (resumes && stage != null && !Files.exists(copy)) {
            try {
                Files.copy(current, copy);
            } catch (NoSuchFileException e) {
                throw new IllegalStateException(
                        "%s has been moved before the step could end it. Put it back, and restart.".formatted(current),
                        e);
            }
        }
        stored = new Stored(earlier.target(), earlier.folder(), owner.number(), notInPlace ? earlier.found() : null);
    }

    /** A file without a footer is complete once somebody has taken it away. */
    private boolean isComplete(Stage stage, long predecessor, Path current) {
        return stage != Stage.SHOWN
                || (!writer.hasFooter()
                        && !Files.exists(current)
                        && !Files.exists(folder.fileOf(predecessor).resolveSibling(current.getFileName())));
    }

    /** The writer is opened all the same, since a listener may use it. */
    private void writeToNowhere(ExecutionContext context) throws IOException {
        publishedEarlier = true;
        begin(null);
        if (resumes) {
            try (RandomAccessFile file =
                    new RandomAccessFile(ownOf(writer.partIn(context)).toFile(), "rw")) {
                file.setLength(writer.positionIn(context));
            }
        }
    }

    private void begin(@Nullable Long predecessor) throws IOException {
        folder.begin(owner.number(), predecessor);
        Path file = folder.fileOf(owner.number());
        own = isFolderOfParts() ? requireNonNull(file.getParent()) : file;
    }

    /** Checks the file that has been begun, and makes those that follow as they were before the step. */
    private void fitCopyTo(ExecutionContext context) throws IOException {
        int part = writer.partIn(context);
        if (resumes) {
            long length = lengthOf(ownOf(part));
            if (length < writer.positionIn(context)) {
                throw new IllegalStateException("%s has %d bytes, but %d had been written at the last checkpoint"
                        .formatted(ownOf(part), Math.max(length, 0), writer.positionIn(context)));
            }
            writer.stopAppending();
        }
        for (int next = resumes ? part + 1 : part; next == part || writer.hasParts(); next++) {
            boolean wasBegun = Files.deleteIfExists(ownOf(next));
            if (appends && Files.exists(targetOf(next))) {
                Files.copy(targetOf(next), ownOf(next));
            } else if (!wasBegun) {
                break;
            }
        }
    }

    private void requireMayReplace() {
        if (!appends && !writer.mayReplace() && Files.exists(target)) {
            throw new IllegalStateException(
                    "%s already exists, and its writer is set not to replace a file. Move it away, and restart."
                            .formatted(target));
        }
    }

    private void requireTargetUnchanged() throws IOException {
        Long found = requireNonNull(stored).found();
        if (found != null && !writer.hasParts()) {
            requireMayReplace();
            if (appends && lengthOf(target) != found) {
                throw new IllegalStateException(
                        "Something else has changed %s since the step began to append to it, so nothing is published. Put it back as it was (%s), and restart."
                                .formatted(target, found == ABSENT ? "absent" : found + " bytes"));
            }
        }
    }

    private void mark(long copy, Stage stage) {
        if (!owner.table().get().mark(owner.run(), folder.root().toString(), new FileTable.Mark(copy, stage))) {
            throw new IllegalStateException("The step has been taken over, so it must not publish " + target);
        }
    }

    /** Returns a file in the folder that the writer's files go to. */
    private Path anchor() {
        if (!writer.hasParts()) {
            return target;
        }
        Path anchor = isFolderOfParts() ? target.resolve("parts") : target;
        if (!requireNonNull(anchor.getParent()).equals(targetOf(1).getParent()) || (!plain && isFolderOfParts())) {
            throw new IllegalStateException(
                    "The MultiResourceItemWriter on %s is refused, because its suffix '%s' leads to another folder. Put the folder in its resource."
                            .formatted(target, writer.suffix(1)));
        }
        return anchor;
    }

    private boolean isFolderOfParts() {
        return writer.hasParts() && target.equals(targetOf(1).getParent());
    }

    private Path targetOf(int part) {
        return writer.hasParts() ? Path.of(target + writer.suffix(part)) : target;
    }

    private Path ownOf(int part) {
        return writer.hasParts() ? Path.of(own + writer.suffix(part)) : own;
    }

    private static long lengthOf(Path file) throws IOException {
        return Files.isRegularFile(file) ? Files.size(file) : ABSENT;
    }
}
