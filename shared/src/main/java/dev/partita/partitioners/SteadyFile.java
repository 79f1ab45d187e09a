package dev.partita.partitioners;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.zip.CRC32C;
import org.springframework.batch.infrastructure.item.ItemStreamException;

/** An open file whose reads fail once it has been written to. */
final class SteadyFile implements Closeable {

    private final Path path;
    private final Stamp opened;
    private final FileChannel channel;

    private record Stamp(long size, FileTime modified) {

        static Stamp of(Path path) throws IOException {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return new Stamp(attributes.size(), attributes.lastModifiedTime());
        }
    }

    SteadyFile(Path path) throws IOException {
        this.path = path;
        this.opened = Stamp.of(path);
        this.channel = FileChannel.open(path);
    }

    Path path() {
        return path;
    }

    long size() {
        return opened.size();
    }

    /** Reads exactly {@code length} bytes from {@code position}. */
    void read(long position, byte[] target, int offset, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(target, offset, length).slice();
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, position + buffer.position()) < 0) {
                throw changed();
            }
        }
        if (!Stamp.of(path).equals(opened)) {
            throw changed();
        }
    }

    long checksum(long start, long end) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[(int) Math.min(end - start, 1 << 18)];
        for (long position = start; position < end; position += buffer.length) {
            int length = (int) Math.min(end - position, buffer.length);
            read(position, buffer, 0, length);
            checksum.update(buffer, 0, length);
        }
        return checksum.getValue();
    }

    ItemStreamException changed() {
        return new ItemStreamException(
                "File %s has changed since the run began. Put the original back, and restart the run.".formatted(path));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
