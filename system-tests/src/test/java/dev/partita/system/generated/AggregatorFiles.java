package dev.partita.system.generated;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** What the aggregators of generated jobs have seen. It is in files, which outlast a manager and need no database. */
record AggregatorFiles(Path dir) {

    void write(long seed, String stepAndPass, List<String> partitions) {
        try {
            Path folder = Files.createDirectories(folderOf(seed));
            Path whole = Files.write(Files.createTempFile(dir, "aggregator", null), partitions);
            Files.move(whole, folder.resolve(stepAndPass.replace('/', '_')), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void readInto(Trial trial) throws IOException {
        try (Stream<Path> files =
                Files.list(Files.createDirectories(folderOf(trial.job().seed())))) {
            for (Path file : files.toList()) {
                trial.recordAggregatorInput(file.toString(), Files.readAllLines(file));
            }
        }
    }

    private Path folderOf(long seed) {
        return dir.resolve("aggregators").resolve(Long.toString(seed));
    }
}
