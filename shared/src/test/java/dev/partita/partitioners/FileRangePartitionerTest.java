package dev.partita.partitioners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.Partition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ParseException;

class FileRangePartitionerTest {

    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path dir) {
        file = dir.resolve("input.csv");
    }

    @Test
    void everyGridSizeYieldsEachRecordOnceWithItsNumberAndLine() throws IOException {
        Files.writeString(file, "\uFEFFA \"title\n\na,b\r\n1,\"x\r\ny\"\r\n,\n\n2,5\" disk\r3,\"\"\"\n\"");

        for (int gridSize = 1; gridSize < 50; gridSize++) {
            List<ExecutionContext> ranges = ranges(FileRangePartitioner.csv(file, ',', 1), gridSize);

            assertThat(ranges).hasSizeBetween(1, Math.min(gridSize, 3));
            assertThat(read(ranges)).containsExactly("1@4 1,\"x\r\ny\"", "2@8 2,5\" disk", "3@9 3,\"\"\"\n\"");
        }
    }

    @Test
    void rangesAreOfAboutEqualSize() throws IOException {
        Files.writeString(file, "a \"line\n".repeat(100_000));

        List<ExecutionContext> ranges = ranges(FileRangePartitioner.lines(file, 0), 7);

        assertThat(ranges).hasSize(7);
        for (ExecutionContext range : ranges) {
            assertThat(read(List.of(range))).hasSizeBetween(14_285, 14_286);
        }
    }

    @Test
    void aFileWithoutRecordsHasNoRanges() throws IOException {
        for (String text : List.of("", "\n\n", "a,b", "a,b\n,\n")) {
            Files.writeString(file, text);

            assertThat(ranges(FileRangePartitioner.csv(file, ',', 0), 3)).isEmpty();
        }
    }

    @Test
    void aNewReaderResumesAtTheSavedPosition() throws IOException {
        Files.writeString(file, "one\r\n\r\ntwo\r\nthree");
        List<ExecutionContext> ranges = ranges(FileRangePartitioner.lines(file, 0), 1);
        FileRangeReader first = new FileRangeReader(file);
        first.open(ranges.get(0));
        first.read();
        first.update(ranges.get(0));
        first.read();
        first.close();

        assertThat(read(ranges)).containsExactly("2@3 two", "3@4 three");
    }

    @Test
    void aChangeIsFoundByContentAndNotByTime() throws IOException {
        Files.writeString(file, "one\ntwo\n");
        FileTime planned = Files.getLastModifiedTime(file);
        List<ExecutionContext> ranges = ranges(FileRangePartitioner.lines(file, 0), 1);

        for (String changed : List.of("one\nTwo\n", "one\ntwo\nthree\n", "one\n")) {
            Files.setLastModifiedTime(Files.writeString(file, changed), planned);
            assertThatThrownBy(() -> read(ranges)).hasMessageContaining("has changed");
        }
        Files.setLastModifiedTime(Files.writeString(file, "one\ntwo\n"), FileTime.fromMillis(0));
        assertThat(read(ranges)).hasSize(2);
    }

    @Test
    void aWriteWhileTheReaderIsOpenFailsIt() throws IOException {
        Files.setLastModifiedTime(Files.writeString(file, "one\n"), FileTime.fromMillis(0));
        FileRangeReader reader = new FileRangeReader(file);
        reader.open(ranges(FileRangePartitioner.lines(file, 0), 1).get(0));
        Files.writeString(file, "two\n");

        assertThatThrownBy(reader::read).hasMessageContaining("has changed");
        reader.close();
    }

    @Test
    void aRecordMayTakeFourMebibytesAndNoMore() throws IOException {
        String longest = "x".repeat(4 << 20);
        Files.writeString(file, "a\r\n" + longest + "\r\nb");
        assertThat(read(ranges(FileRangePartitioner.csv(file, ',', 0), 1))).hasSize(2);

        for (String tooLong : List.of(longest + "x\n", "\"" + longest + longest)) {
            Files.writeString(file, "a\n" + tooLong);
            assertThatThrownBy(() -> ranges(FileRangePartitioner.csv(file, ',', 0), 1))
                    .isInstanceOf(ParseException.class)
                    .hasMessageContainingAll("Line 2 ", "more than 4 MiB");
        }
    }

    private static List<ExecutionContext> ranges(FileRangePartitioner partitioner, int gridSize) {
        return partitioner.partition(gridSize).map(Partition::context).toList();
    }

    private List<String> read(List<ExecutionContext> ranges) throws IOException {
        List<String> records = new ArrayList<>();
        for (ExecutionContext range : ranges) {
            FileRangeReader reader = new FileRangeReader(file);
            reader.open(range);
            for (FileRecord next = reader.read(); next != null; next = reader.read()) {
                records.add(next.number() + "@" + next.line() + " " + new String(next.bytes(), UTF_8));
            }
            reader.close();
        }
        return records;
    }
}
