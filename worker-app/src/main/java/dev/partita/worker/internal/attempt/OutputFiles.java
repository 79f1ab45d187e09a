package dev.partita.worker.internal.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.PartitionAttempt;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.ledger.schema.LedgerId;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.springbatch.file.AttemptResource;
import dev.partita.internal.springbatch.file.FileTable;
import dev.partita.internal.springbatch.file.WorkFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.ExitStatus;
import org.springframework.core.io.WritableResource;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The output files of one attempt: see {@link PartitionAttempt#outputFile}. A checkpoint names the attempt whose copy of each file
 * goes with it. The next attempt copies that, so a replaced attempt can touch only its own. After the streams have closed, a
 * checkpoint marks the copies as whole. From then on any attempt only renames them.
 */
public final class OutputFiles {

    private static final int MAX_FILES = 100;
    private static final int MAX_PATH_BYTES = 2_000;

    private interface Action {
        void apply(WorkFolder folder, int attempt) throws IOException;
    }

    public record Services(FileTable table, PartitionSearch search, LedgerId ledger) {}

    private final Services services;
    private final AttemptKey key;
    private final Runnable beforeOpen;
    private final Map<String, StoredFiles.Copy> copies = new LinkedHashMap<>();

    /** The targets that are not to be published, and whose folders are still to be deleted. */
    private final Set<String> discarded = new HashSet<>();

    /** The targets whose folders this attempt has made, or has tried to. */
    private final Set<String> begun = new HashSet<>();

    private StoredFiles.@Nullable Completion completion;
    private boolean published;

    /** @param beforeOpen throws if the attempt can have no output file */
    OutputFiles(Services services, AttemptKey key, Runnable beforeOpen) {
        this.beforeOpen = beforeOpen;
        this.services = services;
        this.key = key;
    }

    FileTable table() {
        return services.table();
    }

    synchronized void resume(@Nullable StoredFiles stored) {
        if (stored != null) {
            copies.putAll(stored.copies());
            completion = stored.completion();
            published = stored.published();
        }
    }

    /**
     * Returns what the next checkpoint is to say, or null if the partition has no output file. The files are on the disk by the
     * time that it commits.
     */
    synchronized @Nullable StoredFiles forceForCheckpoint() {
        if (copies.isEmpty()) {
            return null;
        }
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            // Registered after the writers' own, which flush at the commit.
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    force();
                }
            });
        } else {
            force();
        }
        return new StoredFiles(new LinkedHashMap<>(copies), completion, published);
    }

    /** Returns how the step completed, if only the publication of its files is left to do. */
    synchronized @Nullable ExitStatus completion() {
        return completion == null ? null : new ExitStatus(completion.exitCode(), completion.exitDescription());
    }

    synchronized WritableResource open(Path target, @Nullable String visit) {
        beforeOpen.run();
        String name = target.normalize().toString();
        if (!copies.containsKey(name)) {
            reserve(target);
        }
        takeOver(name, visit);
        return new AttemptResource(folderOf(name).fileOf(key.number()), Path.of(name));
    }

    /** Puts this attempt's files on the disk. */
    private synchronized void force() {
        forEachCopy((folder, attempt) -> {
            if (attempt == key.number()) {
                folder.force(attempt);
            }
        });
    }

    /** Gives up the files of a step that has failed, and from which the flow goes on. They are not whole. */
    synchronized void discardThoseOf(String visit) {
        copies.forEach((name, copy) -> {
            if (visit.equals(copy.visit())) {
                discarded.add(name);
            }
        });
        copies.keySet().removeAll(discarded);
    }

    /**
     * Moves the files into place.
     *
     * @param checkpoint stores {@link #forceForCheckpoint} behind the fence, and throws if this attempt has been ended
     */
    synchronized void publish(ExitStatus exit, Runnable checkpoint) {
        if (!copies.isEmpty() && completion == null) {
            // An earlier attempt may still have its copy open.
            Map.copyOf(copies).forEach((name, copy) -> takeOver(name, copy.visit()));
            forEachCopy((folder, attempt) ->
                    table().published().add(key.partition(), folder, attempt, folder.read(attempt)));
            completion = new StoredFiles.Completion(exit.getExitCode(), exit.getExitDescription());
        }
        if (!copies.isEmpty() && !published) {
            checkpoint.run();
            forEachCopy(WorkFolder::publish);
            forEachCopy(table().published()::confirm);
            published = true;
            checkpoint.run();
        }
        Stream.concat(copies.keySet().stream(), discarded.stream())
                .forEach(name -> folderOf(name).delete());
        begun.clear();
    }

    /** An attempt that has been taken over may have made its folder again after its successor's clean-up. */
    synchronized void deleteIfPartitionHasCompleted() {
        try {
            if (!begun.isEmpty()
                    && services.search()
                            .find(key.partition())
                            .filter(partition -> partition.status() == PartitionState.COMPLETED)
                            .isPresent()) {
                begun.forEach(name -> folderOf(name).delete());
            }
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(OutputFiles.class).debug("The hidden folders of {} may be left over", begun, e);
        }
    }

    private void reserve(Path target) {
        Path path = target.toAbsolutePath().normalize();
        if (Files.isDirectory(path)) {
            throw new IllegalArgumentException("The output file %s is a folder".formatted(path));
        }
        if (copies.size() >= MAX_FILES || path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
            throw new IllegalArgumentException(
                    "A partition can have %d output files, with paths of up to %d bytes, so not %s"
                            .formatted(MAX_FILES, MAX_PATH_BYTES, path));
        }
        services.table().reserve(key.partition(), path.toString());
    }

    private void takeOver(String name, @Nullable String visit) {
        StoredFiles.Copy earlier = copies.get(name);
        if (earlier == null || earlier.attempt() != key.number()) {
            begun.add(name);
            apply(
                    (folder, attempt) -> folder.begin(attempt, earlier == null ? null : (long) earlier.attempt()),
                    name,
                    key.number());
        }
        copies.put(name, new StoredFiles.Copy(key.number(), visit));
        discarded.remove(name);
    }

    private void forEachCopy(Action action) {
        copies.forEach((name, copy) -> apply(action, name, copy.attempt()));
    }

    private void apply(Action action, String name, int attempt) {
        try {
            action.apply(folderOf(name), attempt);
        } catch (IOException e) {
            throw new UncheckedIOException("Could not write the output file " + name, e);
        }
    }

    private WorkFolder folderOf(String name) {
        return WorkFolder.beside(
                Path.of(name), services.ledger().value().toString().substring(0, 8) + "-" + key.partition());
    }
}
