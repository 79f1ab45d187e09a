package dev.partita.system.generated;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.system.support.Services;
import dev.partita.testkit.Database;
import java.net.URL;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Where generated jobs write: those of even seeds in the ledger's database, and the others in a business database. */
public final class RowStores implements AutoCloseable {

    /** The setting that has the business database's URL, with its user and password. */
    static final String URL = "generated.business-url";

    record Store(PlatformTransactionManager transactions, JdbcClient jdbc) {}

    private final HikariDataSource pool = new HikariDataSource();
    private final Store ledger;
    private final Store business;

    RowStores(PlatformTransactionManager transactions, JdbcClient jdbc, @Value("${" + URL + "}") String url) {
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(0);
        pool.setIdleTimeout(10_000);
        pool.setMaximumPoolSize(16);
        this.ledger = new Store(transactions, jdbc);
        this.business = new Store(new JdbcTransactionManager(pool), JdbcClient.create(pool));
    }

    /** Creates a business database, and returns the setting that leads to it. */
    public static Map.Entry<String, String> newBusinessDatabase() {
        Database server = Services.database();
        String name = Services.newDatabase();
        Rows.createTable(JdbcClient.create(server.dataSource(name)));
        return Map.entry(
                URL, "%s?user=%s&password=%s".formatted(server.jdbcUrl(name), server.username(), server.password()));
    }

    Store of(long seed) {
        return seed % 2 == 0 ? ledger : business;
    }

    @Override
    public void close() {
        pool.close();
    }
}
