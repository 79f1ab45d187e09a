package dev.partita.system.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.partita.internal.ledger.business.BusinessCheckpointStore;
import dev.partita.internal.ledger.business.BusinessDatabases;
import dev.partita.internal.model.Fault;
import dev.partita.system.support.BusinessServer;
import dev.partita.system.support.NoLedger;
import dev.partita.system.support.Services;
import dev.partita.testkit.internal.Scratch;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Where MariaDB's driver departs from what JDBC leads one to expect. */
@Tag("slow")
class MariadbDriverIT {

    private static Scratch scratch;
    private static BusinessServer server;

    @BeforeAll
    static void start() {
        Services.require(
                BusinessServer.Kind.installed().contains(BusinessServer.Kind.MARIADB), "MariaDB", "its driver");
        scratch = Scratch.create();
        server = BusinessServer.Kind.MARIADB.start(scratch.dir());
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
            scratch.close();
        }
    }

    @Test
    void aTriggersSignalIsNoOutage() {
        server.jdbc()
                .sql("create trigger closed before insert on drill_effect for each row signal sqlstate '45000'")
                .update();

        Throwable signal = catchThrowable(() ->
                server.jdbc().sql("insert into drill_effect (tag) values ('')").update());

        assertThat(signal).hasCauseInstanceOf(SQLTransientConnectionException.class);
        assertThat(Fault.isTemporary(signal)).isFalse();
    }

    @Test
    void aStepFindsItsCheckpointWhenTheDriverCallsADatabaseASchema() {
        DataSource source =
                new DriverManagerDataSource(server.kind().url(server.port(), "app") + "&useCatalogTerm=Schema");
        BusinessCheckpointStore checkpoint = new BusinessCheckpointStore(
                new BusinessDatabases(source, UUID.randomUUID(), true).on(source), new NoLedger(), "step", null);

        checkpoint.transactionBegins();

        assertThat(server.jdbc()
                        .sql("select begun from partita_step_checkpoint")
                        .query(Long.class)
                        .list())
                .isEqualTo(List.of(1L));
    }
}
