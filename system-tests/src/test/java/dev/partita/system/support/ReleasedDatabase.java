package dev.partita.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.function.ThrowingSupplier;

/** The dump that {@code system-tests/run record-database} made of the release's database. */
public final class ReleasedDatabase {

    private ReleasedDatabase() {}

    public static void loadInto(DataSource emptyDatabase) {
        ClassPathResource dump = new ClassPathResource("released/database.sql");
        new JdbcTemplate(emptyDatabase)
                .execute(ThrowingSupplier.of(() -> dump.getContentAsString(UTF_8))
                        .get());
    }
}
