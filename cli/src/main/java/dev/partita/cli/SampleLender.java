package dev.partita.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A made-up lender's input files, and what its close must make of them. That is worked out from the files, in whole
 * cents, with neither the database nor the example's code.
 */
record SampleLender(Path inbox) {
    /** Wednesday to Tuesday, the last business days of the month. */
    static final List<LocalDate> DAYS = LocalDate.of(2026, 3, 25)
            .datesUntil(LocalDate.of(2026, 4, 1))
            .filter(day -> day.getDayOfWeek().getValue() <= 5)
            .toList();

    /** The last account, which has its first advance on {@link #OPENING_DAY}. */
    static final int NEW_ACCOUNT = 2_000;

    static final LocalDate OPENING_DAY = DAYS.get(2);

    /** The yearly rate, in hundredths of a percent. */
    static int rateOf(int account) {
        return 250 + account % 40 * 25;
    }

    static BigDecimal amount(long cents) {
        return BigDecimal.valueOf(cents, 2);
    }

    void deliverAdvances(LocalDate day) throws IOException {
        deliver("advances", day, 100_000, 5_000_000);
    }

    void deliverRepayments(LocalDate day) throws IOException {
        deliver("repayments", day, -100_000, 0);
    }

    private void deliver(String kind, LocalDate day, long least, long most) throws IOException {
        var random = new Random(day.toEpochDay() + least);
        int accounts = day.isBefore(OPENING_DAY) ? NEW_ACCOUNT - 1 : NEW_ACCOUNT;
        var lines = new ArrayList<>(List.of("account,amount"));
        long total = 0;
        for (int account = 1; account <= accounts; account++) {
            long cents = random.nextLong(least, most);
            lines.add(account + "," + amount(cents));
            total += cents;
        }
        lines.add("TRAILER," + accounts + "," + amount(total));
        Files.createDirectories(inbox);
        Files.createFile(Path.of(Files.write(file(kind, day), lines) + ".done"));
    }

    /** Returns each account's interest for the day, in cents. A Friday's includes the weekend. */
    SortedMap<Integer, Long> interestFor(LocalDate day) throws IOException {
        SortedMap<Integer, Long> cents = new TreeMap<>();
        for (LocalDate earlier : DAYS.subList(0, DAYS.indexOf(day) + 1)) {
            addMovements(file("advances", earlier), cents);
            addMovements(file("repayments", earlier), cents);
        }
        int days = day.getDayOfWeek() == DayOfWeek.FRIDAY ? 3 : 1;
        cents.replaceAll((account, balance) -> divideHalfEven(balance * rateOf(account) * days, 10_000L * 365));
        return cents;
    }

    private static void addMovements(Path file, Map<Integer, Long> balances) throws IOException {
        List<String> lines = Files.readAllLines(file);
        for (String line : lines.subList(1, lines.size() - 1)) {
            String[] fields = line.split(",", -1);
            balances.merge(Integer.valueOf(fields[0]), Long.valueOf(fields[1].replace(".", "")), Long::sum);
        }
    }

    private static long divideHalfEven(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long twiceTheRest = 2 * (dividend % divisor);
        return twiceTheRest > divisor || (twiceTheRest == divisor && quotient % 2 == 1) ? quotient + 1 : quotient;
    }

    private Path file(String kind, LocalDate day) {
        return inbox.resolve(kind + "-" + day + ".csv");
    }
}
