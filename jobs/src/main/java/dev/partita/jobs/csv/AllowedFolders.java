package dev.partita.jobs.csv;

import static dev.partita.jobs.csv.CsvImportException.show;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** Keeps the job to the files that the operator has opened to it. */
final class AllowedFolders {

    private final List<Path> folders;

    AllowedFolders(List<String> folders) {
        this.folders = folders.stream()
                .filter(folder -> !folder.isBlank())
                .map(folder -> Path.of(folder).toAbsolutePath().normalize())
                .toList();
    }

    /** Returns the real path of a readable file that lies, once links are followed, under one of the folders. */
    Path resolve(String file) {
        Path path;
        try {
            path = real(Path.of(file).toAbsolutePath());
        } catch (InvalidPathException e) {
            throw new CsvImportException(
                    "Parameter 'file' is %s, which is not a path: %s".formatted(show(file), e.getReason()));
        }
        // Checked first, so that the answer does not tell what exists elsewhere.
        if (folders.stream().map(AllowedFolders::real).noneMatch(path::startsWith)) {
            throw new CsvImportException(
                    "File %s is outside the allowed folders %s. Move it there, or add its folder to partita.csv-import.folders."
                            .formatted(show(file), folders));
        }
        if (!Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) || !Files.isReadable(path)) {
            throw new CsvImportException(
                    "File %s %s. Parameter 'file' must name a file that managers and workers can read."
                            .formatted(show(path), Files.exists(path) ? "is not a readable file" : "does not exist"));
        }
        return path;
    }

    /** Follows links as far as the path exists. The rest is kept as written, and so still names nothing. */
    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null ? path : real(parent).resolve(path.getFileName());
        }
    }
}
