package dev.partita.partitioners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.Partition;
import dev.partita.StragglerSplitter.Split;
import dev.partita.partitioners.FileRangePartitioner.Moved;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.infrastructure.item.ExecutionContext;

class ResentFileTest {

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({"0, mended", "0, ''", "3, mended", "3, ''"})
    void eachRecordIsReadOnceThoughARangeHasBeenSplit(int readBeforeSplit, String mended) throws IOException {
        List<String> records = new ArrayList<>(
                IntStream.range(10, 40).mapToObj(String::valueOf).toList());
        FileRangePartitioner ranges = FileRangePartitioner.lines(send(records), 0)
                .withTrailer(Trailer.startingWith("END").count(2));
        List<ExecutionContext> unfinished =
                new ArrayList<>(ranges.partition(3).map(Partition::context).toList());
        List<String> read = new ArrayList<>(read(unfinished.get(0), readBeforeSplit));
        Split split = ranges.split(unfinished.get(0), 2).orElseThrow();
        split.done().toMap().forEach(unfinished.get(0)::put);
        unfinished.addAll(split.remainder());
        read.addAll(read(unfinished.get(2), 2));

        records.set(5, mended);
        records.remove("");
        send(records);

        for (Moved moved : ranges.moveToResentFile(List.of(), unfinished)) {
            read.addAll(read(moved.checkpoint(), Integer.MAX_VALUE));
        }
        assertThat(read).containsExactlyInAnyOrderElementsOf(records);
    }

    private Path send(List<String> records) throws IOException {
        return Files.writeString(dir.resolve("file"), String.join("\n", records) + "\nEND," + records.size());
    }

    private List<String> read(ExecutionContext checkpoint, int limit) throws IOException {
        List<String> records = new ArrayList<>();
        FileRangeReader reader = new FileRangeReader(dir.resolve("file"));
        reader.open(checkpoint);
        for (FileRecord next; records.size() < limit && (next = reader.read()) != null; ) {
            records.add(new String(next.bytes(), UTF_8));
        }
        reader.update(checkpoint);
        reader.close();
        return records;
    }
}
