package dev.partita.internal.ledger.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.system.support.ReleasedDatabase;
import dev.partita.system.support.Services;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Today's migrations, followed by two of a later release. As text, those two would sort the wrong way round. */
class MigrationsIT {

    private static final SchemaScript TODAY = SchemaScript.forPrefix("BATCH_");
    private static final SchemaScript LATER = new SchemaScript(
            "BATCH_",
            "BATCH_STEP_EXECUTION_SEQ",
            Stream.concat(TODAY.migrations().stream(), Migration.allIn("later-migrations").stream())
                    .toList());

    private final DataSource database = Services.database().dataSource(Services.newDatabase());
    private final JdbcTemplate jdbc = new JdbcTemplate(database);

    @Test
    void theWholeScriptHoldsEveryMigration() {
        jdbc.execute(LATER.whole());

        assertUpToDate();
    }

    @Test
    void theUpgradeThatValidateAsksForBringsTheReleasedDatabaseUpToDate() {
        ReleasedDatabase.loadInto(database);
        assertThatThrownBy(() -> LedgerSchema.prepare(database, LATER, SchemaMode.VALIDATE))
                .hasMessageContainingAll("has version 1 of Partita's schema", "--from 1");

        jdbc.execute(LATER.upgradeFrom(1));

        assertUpToDate();
    }

    @Test
    void aNodeMigratesTheReleasedDatabase() {
        ReleasedDatabase.loadInto(database);

        LedgerSchema.prepare(database, LATER, SchemaMode.MIGRATE);

        assertUpToDate();
    }

    @Test
    void anUpgradeFromTheWrongVersionIsRefused() {
        ReleasedDatabase.loadInto(database);

        assertThatThrownBy(() -> jdbc.execute(LATER.upgradeFrom(900)))
                .rootCause()
                .hasMessageContaining("upgrades from version 900, but the schema has version 1");
    }

    @Test
    void anOlderNodeStartsOnANewerSchemaInEveryMode() {
        jdbc.execute(LATER.whole());

        assertThat(Stream.of(SchemaMode.values()).map(mode -> LedgerSchema.prepare(database, TODAY, mode)))
                .doesNotContainNull();
    }

    @Test
    void whatALaterMigrationCreatesIsGrantedAndValidated() {
        jdbc.execute(LATER.whole() + "drop index partita_later_note");

        assertThat(LATER.grantsTo("app")).contains("partita_later");
        assertThatThrownBy(() -> LedgerSchema.prepare(database, LATER, SchemaMode.VALIDATE))
                .hasMessageContaining("lacks the index partita_later_note");
    }

    /** Flyway would refuse a history whose descriptions or checksums differ from its own. */
    private void assertUpToDate() {
        LedgerSchema.prepare(database, LATER, SchemaMode.VALIDATE);
        LedgerSchema.prepare(database, LATER, SchemaMode.MIGRATE);
        List<String> history = jdbc.queryForList(
                "select script from partita_schema_history where type = 'SQL' order by installed_rank", String.class);
        assertThat(history)
                .hasSameSizeAs(LATER.migrations())
                .startsWith("V1__ledger.sql")
                .endsWith("V900__later_table.sql", "V1000__later_index.sql");
    }
}
