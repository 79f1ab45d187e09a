package dev.partita.cli;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;

/** Made-up orders for the demo, with the quoted commas and line breaks that make a CSV file hard to cut. */
final class SampleFile {
    static final int RECORDS = 100_000;

    private static final List<String> CITIES = List.of("Lisbon", "Zürich", "Osaka", "\"Washington, D.C.\"", "Nairobi");
    private static final List<String> NOTES = List.of("", "", "gift", "\"ring twice,\nthen wait\"", "\"a 12\"\" pan\"");

    private SampleFile() {}

    static Path writeIn(Path folder) throws IOException {
        Path file = Files.createDirectories(folder).resolve("orders.csv");
        var random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("order,date,city,amount,note\n");
            for (int order = 1; order <= RECORDS; order++) {
                out.write(order + "," + LocalDate.ofYearDay(2025, 1 + random.nextInt(365)) + ","
                        + CITIES.get(random.nextInt(CITIES.size())) + ","
                        + BigDecimal.valueOf(random.nextInt(100_000), 2) + ","
                        + NOTES.get(random.nextInt(NOTES.size())) + "\n");
            }
        }
        return file;
    }
}
