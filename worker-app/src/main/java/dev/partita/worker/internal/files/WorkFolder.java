package dev.partita.worker.internal.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * The hidden folder beside an output file's target. It has a folder for each attempt, named by its number. Whatever
 * else a step puts beside its file there is published too.
 */
record WorkFolder(Path target, Path root) {

    private static final Logger log = LoggerFactory.getLogger(WorkFolder.class);

    static WorkFolder beside(Path target, UUID ledger, long partition) {
        Path absolute = target.toAbsolutePath();
        String name = ".%s.partita-%s-%d"
                .formatted(absolute.getFileName(), ledger.toString().substring(0, 8), partition);
        return new WorkFolder(absolute, absolute.resolveSibling(name));
    }

    Path fileOf(int attempt) {
        return folderOf(attempt).resolve(target.getFileName());
    }

    /** Makes the attempt's folder, with copies of its predecessor's files. */
    void begin(int attempt, @Nullable Integer predecessor) throws IOException {
        List<Path> inherited = predecessor == null ? List.of() : filesOf(predecessor);
        Path own = folderOf(attempt);
        // An attempt whose claim the database has lost may have had the same number.
        FileSystemUtils.deleteRecursively(own);
        Files.createDirectories(own);
        for (Path file : inherited) {
            Files.copy(file, own.resolve(file.getFileName()));
        }
        forceFolder(root);
        forceFolder(target.getParent());
        try (Stream<Path> folders = Files.list(root)) {
            folders.filter(folder -> folder.getFileName().toString().matches("\\d{1,9}"))
                    .map(folder -> Integer.valueOf(folder.getFileName().toString()))
                    .filter(earlier -> earlier < attempt && !earlier.equals(predecessor))
                    .forEach(earlier -> delete(folderOf(earlier)));
        }
    }

    /** Puts the attempt's files on the disk, so that they are never behind a checkpoint. */
    void force(int attempt) throws IOException {
        for (Path file : filesOf(attempt)) {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
        }
        forceFolder(folderOf(attempt));
    }

    /** Moves those of the attempt's files into place that have not been moved yet. */
    void publish(int attempt) throws IOException {
        for (Path file : filesOf(attempt)) {
            try {
                Files.move(file, target.resolveSibling(file.getFileName()), StandardCopyOption.ATOMIC_MOVE);
            } catch (NoSuchFileException e) {
                log.debug("Another attempt has published {}", file, e);
            }
        }
        forceFolder(target.getParent());
    }

    void delete() {
        delete(root);
    }

    private Path folderOf(int attempt) {
        return root.resolve(Integer.toString(attempt));
    }

    private List<Path> filesOf(int attempt) throws IOException {
        try (Stream<Path> files = Files.list(folderOf(attempt))) {
            // NFS keeps a deleted file under such a name for as long as some process has it open.
            return files.filter(file -> !file.getFileName().toString().startsWith(".nfs"))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            throw new IllegalStateException(
                    "What attempt %d has written of %s cannot be reached from this worker, because %s is not there. Nothing is published. Let all workers share that folder, or restart the run on the worker that has it."
                            .formatted(attempt, target, folderOf(attempt)));
        }
    }

    private static void delete(Path folder) {
        try {
            FileSystemUtils.deleteRecursively(folder);
        } catch (IOException e) {
            log.warn("Could not delete {}, which is no longer needed: {}", folder, e.toString());
        }
    }

    private static void forceFolder(@Nullable Path folder) {
        try (FileChannel channel = FileChannel.open(requireNonNull(folder))) {
            channel.force(true);
        } catch (IOException e) {
            log.debug("This file system cannot force a folder to the disk", e);
        }
    }
}
