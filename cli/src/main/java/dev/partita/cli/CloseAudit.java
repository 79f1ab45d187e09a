package dev.partita.cli;

import static dev.partita.cli.SampleLender.DAYS;
import static dev.partita.cli.SampleLender.amount;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares what the close has made with what its input calls for, and prints the outcome. */
record CloseAudit(SampleLender lender, Path outbox, Terminal terminal) {

    boolean extractsAreRight() throws IOException {
        var rows = new ArrayList<>(
                List.of(List.of("DATE", "ACCOUNTS", "INTEREST", "LAST LINE OF THE EXTRACT", "ALL LINES")));
        boolean allRight = true;
        for (LocalDate day : DAYS) {
            Map<Integer, Long> interest = lender.interestFor(day);
            var expected = new ArrayList<>(List.of("HEADER," + day));
            interest.forEach((account, cents) -> expected.add(account + "," + amount(cents)));
            expected.add("TRAILER," + interest.size() + "," + total(interest));

            Path extract = outbox.resolve("ledger-" + day + ".csv");
            List<String> found = Files.exists(extract) ? Files.readAllLines(extract) : List.of();
            boolean right = found.equals(expected);
            allRight &= right;
            rows.add(List.of(
                    day.toString(),
                    String.valueOf(interest.size()),
                    total(interest),
                    found.isEmpty() ? "None" : found.get(found.size() - 1),
                    right ? "agree" : "DIFFER"));
        }
        terminal.print("\nThe interest as worked out from the input files, and the extracts:\n");
        terminal.table(rows);
        return allRight;
    }

    /** Each bill is {@code account,amount}. */
    boolean billsAreRight(List<String> bills) throws IOException {
        Map<Integer, Long> month = new HashMap<>();
        for (LocalDate day : DAYS) {
            lender.interestFor(day).forEach((account, cents) -> month.merge(account, cents, Long::sum));
        }
        boolean right = bills.stream()
                .sorted()
                .toList()
                .equals(month.entrySet().stream()
                        .map(due -> due.getKey() + "," + amount(due.getValue()))
                        .sorted()
                        .toList());
        terminal.print("%nThe month's interest is %s. The month-end's %d bills %s."
                .formatted(total(month), bills.size(), right ? "agree" : "DIFFER"));
        return right;
    }

    private static String total(Map<Integer, Long> cents) {
        return amount(cents.values().stream().mapToLong(Long::longValue).sum()).toPlainString();
    }
}
