package dev.partita.system.correction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.support.TestRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The bundled jobs, after an operator has mended their input. */
abstract class MendingCases {

    private final Bank bank;
    private final Path files;
    private final JdbcClient jdbc;

    MendingCases(Bank bank, Path files) {
        this.bank = bank;
        this.files = files;
        this.jdbc = bank.cluster().jdbc();
    }

    @Test
    void anAccountThatGetsItsBalanceIsPaidByTheRerun() {
        jdbc.sql("""
                create table account (account_id text, name text, balance numeric);
                insert into account values ('a', 'first', 1000), ('b', 'second', null)
                """).update();
        TestRun run = bank.cluster().launch("accountInterest", "mended", "date", Bank.DATE, "rate", "0.0365");
        assertThat(run.fails()).contains("Account 'b' has no balance");

        jdbc.sql("update account set balance = 2000 where balance is null").update();
        run.post("/partitions/rerun?label=account:b").expect(202);

        assertThat(run.completes().path("total").asString()).isEqualTo("0.30");
    }

    @Test
    void anImportIsMendedTwiceAndEndsWithEachRecordOnce() throws IOException {
        Path file = files.resolve("amounts.csv");
        jdbc.sql("create table amounts (id int, amount numeric, _record bigint)")
                .update();
        Files.write(
                file,
                IntStream.rangeClosed(0, 5_000)
                        .mapToObj(
                                i -> i == 0 ? "ID,Amount" : i + (i == 3456 ? ",12x.50" : i == 3500 ? ",many" : ",1.00"))
                        .toList());
        TestRun run = bank.cluster()
                .launch("csvImport", "mended", "file", file.toString(), "table", "amounts", "partitions", 8);
        assertThat(run.fails()).contains("line 3457 of", "column 'amount'", "12x.50");

        replace(file, "12x.50", "12.50");
        replace(file, "\n7,1.00", "\n7,7.00");
        assertThat(run.restart().fails()).contains("Records 1 to ", "have changed");
        replace(file, "\n7,7.00", "\n7,1.00");
        assertThat(run.restart().fails()).contains("line 3501 of");
        replace(file, "many", "1000.00");

        assertThat(run.restart().completes().path("records").asInt()).isEqualTo(5_000);
        assertThat(jdbc.sql(
                                "select count(*) as total, count(distinct id) filter (where id = _record) as placed from amounts")
                        .query()
                        .singleRow()
                        .values())
                .containsOnly(5_000L);
    }

    private static void replace(Path file, String before, String after) throws IOException {
        Files.writeString(file, Files.readString(file).replace(before, after));
    }
}
