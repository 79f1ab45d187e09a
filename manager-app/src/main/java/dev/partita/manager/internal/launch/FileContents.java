package dev.partita.manager.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.function.ThrowingSupplier;

/** Hashes the files by whose content jobs are keyed. */
final class FileContents {

    /** @param content a digest, or null if it is not known */
    record File(Path path, @Nullable String content) {}

    /** A file that is newer may be written again with the same time, on a file system with a coarse clock. */
    private static final Duration SETTLED = Duration.ofSeconds(2);

    private record Stamp(Path path, Map<String, Object> attributes) {}

    /** A launch asks more than once, and so does the planning of its run. */
    private final ConcurrentLruCache<Stamp, String> digests = new ConcurrentLruCache<>(64, stamp -> hash(stamp.path()));

    /**
     * Returns the files that these values name, leaving out those that do not exist.
     *
     * @param asOf the time at which their content matters. Of a file that has been written since, it is not known
     */
    Map<String, File> read(Map<String, Function<String, Path>> locators, Map<String, String> values, Instant asOf) {
        Map<String, File> files = new HashMap<>();
        locators.forEach((name, locator) -> {
            Path path = values.containsKey(name) ? locate(locator, values.get(name)) : null;
            if (path != null) {
                files.put(name, new File(path, contentOf(path, asOf)));
            }
        });
        return files;
    }

    static String digestOf(String text) {
        return hex(sha256().digest(text.getBytes(UTF_8)));
    }

    private static @Nullable Path locate(Function<String, Path> locator, String value) {
        try {
            Path path = locator.apply(value).toRealPath();
            return Files.isRegularFile(path) && Files.isReadable(path) ? path : null;
        } catch (IOException | IllegalArgumentException noSuchFile) {
            return null;
        }
    }

    private @Nullable String contentOf(Path path, Instant asOf) {
        try {
            if (Files.getLastModifiedTime(path).toInstant().isAfter(asOf)) {
                return null;
            }
            if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
                return hash(path);
            }
            // Unlike the time of modification, a copy cannot carry the ctime over.
            Map<String, Object> attributes = Files.readAttributes(path, "unix:ctime,ino,size");
            return attributes.get("ctime") instanceof FileTime changed
                            && changed.toInstant().plus(SETTLED).isBefore(Instant.now())
                    ? digests.get(new Stamp(path, attributes))
                    : hash(path);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + path, e);
        }
    }

    private static String hash(Path path) {
        try (var bytes = new DigestInputStream(Files.newInputStream(path), sha256())) {
            bytes.transferTo(OutputStream.nullOutputStream());
            return hex(bytes.getMessageDigest().digest());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + path, e);
        }
    }

    private static MessageDigest sha256() {
        return ThrowingSupplier.of(() -> MessageDigest.getInstance("SHA-256")).get();
    }

    /** Keeps 128 bits. */
    private static String hex(byte[] digest) {
        return HexFormat.of().formatHex(digest, 0, 16);
    }
}
