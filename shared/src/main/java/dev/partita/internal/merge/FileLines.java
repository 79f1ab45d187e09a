package dev.partita.internal.merge;

import dev.partita.internal.springbatch.file.OutputFile;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.security.DigestInputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Reads the lines of one partition's file, and checks that it is as the partition has published it. */
final class FileLines {

    /** @param end the line break as the file has it; empty if the file ends without one */
    record Line(long number, String text, String end) {}

    private static final int MAX_LINE_LENGTH = 10_000_000;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final OutputFile file;
    private final Merge merge;
    private final Consumer<Line> action;

    /** The last lines so far, which may turn out to be the footer. */
    private final Deque<Line> heldBack = new ArrayDeque<>();

    private long count;

    private FileLines(OutputFile file, Merge merge, Consumer<Line> action) {
        this.file = file;
        this.merge = merge;
        this.action = action;
    }

    /** Passes on all lines but the file's own header and footer. They are known to be right only once this returns. */
    static void read(OutputFile file, Merge merge, Consumer<Line> action) {
        if (file.sha256() == null) {
            throw new IllegalStateException(
                    "%s has no checksum, because it was moved before its partition ended, or is one of very many that the partition wrote in place. Write it to PartitionAttempt.outputFile, and redo the partition."
                            .formatted(file.path()));
        }
        try (DigestInputStream in = OutputFile.digesting(file.path())) {
            try {
                new FileLines(file, merge, action)
                        .split(new InputStreamReader(in, merge.encoding().newDecoder()));
            } catch (CharacterCodingException e) {
                requireUnchanged(file, in);
                throw new IllegalStateException(
                        "%s is not in %s. Give the merge the encoding of the partitions' writer, and restart."
                                .formatted(file.path(), merge.encoding()),
                        e);
            } catch (IllegalArgumentException badContent) {
                requireUnchanged(file, in);
                throw badContent;
            }
            requireUnchanged(file, in);
        } catch (NoSuchFileException e) {
            throw new IllegalStateException(
                    "%s is missing, or cannot be reached from this node. Put it back and restart, or redo its partition."
                            .formatted(file.path()));
        } catch (IOException e) {
            throw new UncheckedIOException("Could not read %s: %s".formatted(file.path(), e), e);
        }
    }

    private static void requireUnchanged(OutputFile file, DigestInputStream in) throws IOException {
        in.transferTo(OutputStream.nullOutputStream());
        if (!OutputFile.sha256Of(in).equals(file.sha256())) {
            throw new IllegalStateException(
                    "%s has changed since its partition completed, when it had %d bytes and the SHA-256 %s. Put it back and restart, or redo its partition."
                            .formatted(file.path(), file.size(), file.sha256()));
        }
    }

    /** A BufferedReader would not tell what ends a line, and would hold one of any length. */
    private void split(Reader reader) throws IOException {
        char[] buffer = new char[8192];
        StringBuilder line = new StringBuilder();
        for (int length = reader.read(buffer); length >= 0; length = reader.read(buffer)) {
            int start = 0;
            for (int i = 0; i < length; i++) {
                if (buffer[i] == '\n') {
                    accept(line.append(buffer, start, i + 1 - start).toString());
                    line.setLength(0);
                    start = i + 1;
                }
            }
            if (line.append(buffer, start, length - start).length() > MAX_LINE_LENGTH) {
                throw new IllegalArgumentException(
                        "Line %d of %s is longer than %d characters. Let its writer end each record with a line break."
                                .formatted(count + 1, file.path(), MAX_LINE_LENGTH));
            }
        }
        accept(line.toString());
        long skipped = (long) merge.source().headerLines() + merge.source().footerLines();
        if (count > 0 && count < skipped) {
            throw new IllegalArgumentException(
                    "%s has %d lines, but the merge is to skip %d of each file".formatted(file.path(), count, skipped));
        }
    }

    private void accept(String read) {
        String line = count == 0 && read.startsWith(BYTE_ORDER_MARK) ? read.substring(1) : read;
        if (line.isEmpty() || ++count <= merge.source().headerLines()) {
            return;
        }
        String end = line.endsWith("\r\n") ? "\r\n" : line.endsWith("\n") ? "\n" : "";
        heldBack.add(new Line(count, line.substring(0, line.length() - end.length()), end));
        if (heldBack.size() > merge.source().footerLines()) {
            action.accept(heldBack.remove());
        }
    }
}
