package dev.partita.partitioners;

import static dev.partita.partitioners.FileField.characters;
import static dev.partita.partitioners.FileField.number;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.Partition;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** In the files here, a tilde is a line break. */
class TrailerTest {

    private static final Trailer TRAILER = Trailer.startingWith("END").count(2).total(3, "amount");

    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path dir) {
        file = dir.resolve("input.csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "END;2;3.50",
                "END;2;3.5~~ ~;;~",
                "END;2;3.50\r~\u001A",
                "END;2;3.50\u001A\u001A\r~",
                "~\"END\";\"2\";\"3.50\";;~",
                "END; 0002; +0003.50 ~"
            })
    void theTrailerIsInNoRange(String end) throws IOException {
        write("note;amount~5\" disk;1.25\r~\"a;~END;1;1.25\";2.25~" + end);

        for (int gridSize = 1; gridSize < 4; gridSize++) {
            assertThat(read(ranges(csv(TRAILER), gridSize)))
                    .containsExactly("5\" disk;1.25", "\"a;\nEND;1;1.25\";2.25");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,234.50      | 1.000      | 1235.5
            1.234,50      | 1.000      | 2234,5
            1 234,50 €    | -0,5       | 1.234,00
            1'234.50      | 4.50-      | 1230
            ($1,000.00)   | −.5        | -$1,000.50
            12,34,567.00  | ``         | 1234567
            1.234         | 2.001      | 3.235
            0,125         | 1          | 1,125
            1.25E+3       | 0E-8       | 1250
            0.1           | 0.2        | 0.3
            90071992547409.93 | 0.01   | 90071992547409.94
            """)
    void amountsAreAddedAsPeopleWriteThem(String one, String other, String total) throws IOException {
        write("id;Amount~1;%s~2;%s~END;2;%s".formatted(one, other, total));

        assertThat(read(ranges(csv(TRAILER), 1))).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                          | ends without its trailer
            1;1.00~2;2.00               | Line 3 of .* does not start with 'END'. The file may have been cut short
            1;1.00~END;1;1.00~2;2.00    | Line 4 of .* does not start with 'END'
            1;1.00~END;1                | Line 3 of .* has no field 3
            END;;                       | '' in field 2, which is not a count
            1;1.00~END;2;1.00           | count of 2, but the number of records is 1
            1;1.00~END;1.000;1.00       | count of 1000,
            1;1.00~END;1;1.01           | total of 1.01, but the amounts in column 'amount' add up to 1.00
            1;1;00~END;1;1.00           | Line 2 of .* has 3 fields
            1;12x.50~END;1;12.50        | Line 2 of .* '12x.50' in column 'amount', which is not an amount
            1;1E999999~END;1;1000       | not an amount
            1;--1~END;1;1               | not an amount
            1;1,2,3~END;1;123           | not an amount
            1;1.50~2;2,50~END;2;4.00    | Line 3 of .* needs a decimal comma, but line 2 has '1.50'
            1;5~2;1.000~END;2;1005      | '1.000' on line 3 is ambiguous. Set decimalMark
            """)
    void aFileThatDisagreesWithItsTrailerHasNoRanges(String text, String error) throws IOException {
        write("id;amount~" + text);

        assertThatThrownBy(() -> csv(TRAILER).partition(2)).message().containsPattern(error);
    }

    @Test
    void theDecimalMarkSettlesAnAmbiguousAmount() throws IOException {
        write("id;amount~1;5~2;1.000~END;2;1005");

        assertThat(ranges(csv(TRAILER.decimalMark(',')), 1)).hasSize(1);
        assertThatThrownBy(() -> csv(TRAILER.decimalMark('.')).partition(1)).hasMessageContaining("add up to 6.000");
    }

    @Test
    void aFileMayHaveNoRecords() throws IOException {
        write("id;amount~END;0;0.00~");

        assertThat(ranges(csv(TRAILER), 3)).isEmpty();
    }

    @Test
    void aColumnThatTheHeaderLacksIsNamed() throws IOException {
        write("id;sum~1;1~END;1;1");

        assertThatThrownBy(() -> csv(TRAILER).partition(1)).hasMessageContainingAll("named 'amount'", "'id, sum'");
    }

    @Test
    void fixedWidthRecordsMayHaveATrailerOfSeveralLinesAndTotals() throws IOException {
        Trailer trailer = Trailer.startingWith("8")
                .lines(2)
                .count(characters(2, 5))
                .countIncludes(1)
                .total(characters(2, 4).onLine(2), characters(2, 3))
                .total(
                        characters(5, 12).onLine(2),
                        characters(7, 11).parsedBy(cents -> new BigDecimal(cents).movePointLeft(2)));
        FileRangePartitioner partitioner = FileRangePartitioner.lines(file, 1).withTrailer(trailer);

        write("1HEAD~611Zoë00125~622abc00200~80003~9033 3.25   ~");
        assertThat(read(ranges(partitioner, 2))).containsExactly("611Zoë00125", "622abc00200");
        write("1HEAD~611Zoë00125~622abc00201~80003~9033 3.25   ~");
        assertThatThrownBy(() -> partitioner.partition(2)).hasMessageContainingAll("Line 5 ", "add up to 3.26");
    }

    @Test
    void linesWithoutAHeaderMayHaveDelimitedFields() throws IOException {
        write("D|1.50~D|2~T|3.5");
        Trailer trailer = Trailer.startingWith("T").delimiter('|').total(number(2), number(2));

        assertThat(read(ranges(FileRangePartitioner.lines(file, 0).withTrailer(trailer), 1)))
                .hasSize(2);
    }

    @Test
    void aRecordDoesNotPassAsAnUnmarkedTrailer() throws IOException {
        write("id;amount~0;5~1;5~2");
        assertThat(read(ranges(csv(Trailer.unmarked().count(1)), 1))).hasSize(2);

        write("id;amount~0;5~1;5~2;5");
        assertThatThrownBy(() -> csv(Trailer.unmarked().count(1)).partition(1))
                .hasMessageContaining("cannot be told from a record");
        assertThatThrownBy(() -> csv(Trailer.unmarked())).hasMessageContaining("needs a marker");
    }

    @Test
    void noRangeOrPartOfOneIsReadOnceTheTrailerHasChanged() throws IOException {
        write("id;amount~1;1~2;1~3;1~4;1~END;4;4");
        ExecutionContext first = ranges(csv(TRAILER), 2).get(0);
        ExecutionContext part =
                csv(TRAILER).split(first, 2).orElseThrow().remainder().get(0);

        write("id;amount~1;1~2;1~3;1~4;2~END;4;5");

        assertThatThrownBy(() -> read(List.of(first))).hasMessageContaining("has changed");
        assertThatThrownBy(() -> read(List.of(part))).hasMessageContaining("has changed");
    }

    @Test
    void aResentFileIsCheckedWholeAndGoesOnAfterItsCommittedRecords() throws IOException {
        write("id;amount~1;1~2;2~3;3~END;3;6");
        List<ExecutionContext> ranges = ranges(csv(TRAILER), 3);
        read(List.of(ranges.get(0), ranges.get(2)));
        FileRangePartitioner rest = csv(TRAILER).after(FileProgress.of(ranges));

        write("id;amount~1;1~2;20.50~3;3~END;3;6");
        assertThatThrownBy(() -> rest.partition(3)).hasMessageContaining("add up to 24.50");
        write("id;amount~1;1~2;20.50~3;4~END;3;25.50");
        assertThatThrownBy(() -> rest.partition(3)).hasMessageContainingAll("Records 3 to 3", "have changed");
        write("id;amount~1;1~2;20.50~3;3~END;3;24.50");
        assertThat(read(ranges(rest, 3))).containsExactly("2;20.50");
    }

    private void write(String text) throws IOException {
        Files.writeString(file, text.replace('~', '\n'));
    }

    private FileRangePartitioner csv(Trailer trailer) {
        return FileRangePartitioner.csv(file, ';', 0).withTrailer(trailer);
    }

    private static List<ExecutionContext> ranges(FileRangePartitioner partitioner, int gridSize) {
        return partitioner.partition(gridSize).map(Partition::context).toList();
    }

    /** Leaves a checkpoint in each context. */
    private List<String> read(List<ExecutionContext> ranges) throws IOException {
        List<String> records = new ArrayList<>();
        for (ExecutionContext range : ranges) {
            FileRangeReader reader = new FileRangeReader(file);
            reader.open(range);
            for (FileRecord next = reader.read(); next != null; next = reader.read()) {
                records.add(new String(next.bytes(), UTF_8));
            }
            reader.update(range);
            reader.close();
        }
        return records;
    }
}
