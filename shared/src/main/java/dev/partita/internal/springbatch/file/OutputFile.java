package dev.partita.internal.springbatch.file;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/**
 * A file as its step has completed it.
 *
 * @param output the path that its writer was given, which the parts of a MultiResourceItemWriter share
 * @param size null if it could not be read, as when a listener has moved it
 * @param sha256 null then too, and if the writer has left no file
 */
public record OutputFile(
        Path output,
        Path path,
        @Nullable Long size,
        @Nullable String sha256) {

    /** @param copy where its content is now */
    static OutputFile read(Path output, Path path, Path copy) throws IOException {
        try (DigestInputStream in = digesting(copy)) {
            return new OutputFile(output, path, in.transferTo(OutputStream.nullOutputStream()), sha256Of(in));
        } catch (NoSuchFileException e) {
            return unread(output, path);
        }
    }

    static OutputFile unread(Path output, Path path) {
        return new OutputFile(output, path, null, null);
    }

    /** Stands for a writer that had nothing to write, so that an older file of that name is not taken for its own. */
    static OutputFile none(Path output) {
        return new OutputFile(output, output, 0L, null);
    }

    public static DigestInputStream digesting(Path file) throws IOException {
        return new DigestInputStream(Files.newInputStream(file), newDigest());
    }

    public static MessageDigest newDigest() {
        return ThrowingSupplier.of(() -> MessageDigest.getInstance("SHA-256")).get();
    }

    /** Call it once, when the stream has been read to its end. */
    public static String sha256Of(DigestInputStream in) {
        return HexFormat.of().formatHex(in.getMessageDigest().digest());
    }

    public boolean isNone() {
        return size != null && sha256 == null;
    }
}
