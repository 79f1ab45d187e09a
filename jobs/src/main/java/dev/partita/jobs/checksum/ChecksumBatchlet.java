package dev.partita.jobs.checksum;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.Batchlet;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Counts one file's lines and computes its SHA-256. A last line counts even without a line feed. */
final class ChecksumBatchlet implements Batchlet {

    private final Path file;
    private final StepContext step;
    private volatile boolean stopped;

    @Inject
    ChecksumBatchlet(@BatchProperty(name = "file") String file, StepContext step) {
        this.file = Path.of(file);
        this.step = step;
    }

    @Override
    public @Nullable String process() throws IOException, NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        byte[] buffer = new byte[64 * 1024];
        long lines = 0;
        boolean atLineStart = true;
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                if (stopped) {
                    return null;
                }
                digest.update(buffer, 0, length);
                for (int i = 0; i < length; i++) {
                    lines += atLineStart ? 1 : 0;
                    atLineStart = buffer[i] == '\n';
                }
            }
        }
        FileChecksum checksum = new FileChecksum(lines, HexFormat.of().formatHex(digest.digest()));
        step.setTransientUserData(checksum);
        return "lines=" + lines + " sha256=" + checksum.sha256();
    }

    @Override
    public void stop() {
        stopped = true;
    }
}
