package dev.partita.jobs.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.partita.Partition;
import dev.partita.partitioners.FileRangePartitioner;
import dev.partita.partitioners.FileRangeReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.springframework.batch.infrastructure.item.ParseException;

/** Holds the ranges, cut by bytes and parsed one by one, against one pass of a parser over the whole text. */
class ScannerAgreesWithParserTest {

    private static final String REFUSED = "refused";

    @Property(seed = "20261225", tries = 2000)
    void theRangesHoldTheRecordsOfTheWholeFileOrBothAreRefused(
            @ForAll("files") String text, @ForAll @IntRange(min = 1, max = 6) int partitions) throws IOException {
        String expected = parsedWhole(text);

        assertThat(parsedInRanges(text, partitions)).isEqualTo(expected);

        Predicate<Double> often = percent -> percent > 20;
        Statistics.collect(expected.equals(REFUSED));
        Statistics.coverage(refusals -> {
            refusals.check(true).percentage(often);
            refusals.check(false).percentage(often);
        });
    }

    @Provide
    Arbitrary<String> files() {
        Arbitrary<String> noise = Arbitraries.strings().withChars("é\\,\"\r\n").ofMaxLength(5);
        Arbitrary<String> field = Arbitraries.frequencyOf(
                Tuple.of(5, Arbitraries.of("", "a", "a\"", "a\"\"b", "é")),
                Tuple.of(5, noise.map(value -> '"' + value.replace("\"", "\"\"") + '"')),
                Tuple.of(1, noise));
        return Combinators.combine(field, field, Arbitraries.of("\n", "\r\n", "\r", "\n\n", "\r\r\n", ""))
                .as((first, second, end) -> first + "," + second + end)
                .list()
                .ofMaxSize(5)
                .map(rows -> "x,y\n" + String.join("", rows));
    }

    private static String parsedInRanges(String text, int partitions) throws IOException {
        Path file = Files.writeString(Files.createTempFile("agreement", ".csv"), text);
        ImportPlan plan = new ImportPlan(file, UTF_8, new Header(1, ',', List.of("x", "y"), false), "public", "t");
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        try {
            for (Partition range :
                    FileRangePartitioner.csv(file, ',', 0).partition(partitions).toList()) {
                FileRangeReader reader = new FileRangeReader(file);
                reader.open(range.context());
                Block block = new Block();
                block.fill(reader);
                reader.close();
                new CopyEncoder(plan, rows).encode(block);
            }
            return rows.toString(UTF_8);
        } catch (ParseException e) {
            return REFUSED;
        } finally {
            Files.delete(file);
        }
    }

    /**
     * A sentinel row shows a quote that is never closed, which FastCSV lets pass. Quoted fields are told from empty rows
     * by their quotes. The text has no spaces, so trimming changes nothing but to select FastCSV's other parser, which
     * reads a lone CR in a quoted field rightly.
     */
    private static String parsedWhole(String text) {
        List<List<String>> rows;
        try {
            rows = CsvReader.builder()
                    .trimWhitespacesAroundQuotes(true)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .build(new Fields(), text + "\r\nend,end")
                    .stream()
                    .toList();
        } catch (CsvParseException e) {
            return REFUSED;
        }
        if (!rows.get(rows.size() - 1).equals(List.of("end", "end"))
                || rows.stream().anyMatch(row -> row.size() != 2)) {
            return REFUSED;
        }
        return IntStream.range(1, rows.size() - 1)
                .mapToObj(i ->
                        escaped(rows.get(i).get(0)) + "\t" + escaped(rows.get(i).get(1)) + "\t" + i + "\n")
                .collect(Collectors.joining());
    }

    private static String escaped(String value) {
        return value.replace("\\", "\\\\").replace("\r", "\\r").replace("\n", "\\n");
    }

    private static final class Fields extends AbstractBaseCsvCallbackHandler<List<String>> {

        private final List<String> fields = new ArrayList<>();
        private boolean empty;

        @Override
        protected void handleBegin(long line) {
            fields.clear();
            empty = true;
        }

        @Override
        protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
            fields.add(new String(text, offset, length));
            empty &= length == 0 && !quoted;
        }

        @Override
        protected List<String> buildRecord() {
            return empty ? null : List.copyOf(fields);
        }
    }
}
