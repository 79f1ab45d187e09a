package dev.partita.system.platform;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Holds a lock on a table until it is closed, as a careless maintenance script would. */
record TableLock(Connection connection) implements AutoCloseable {

    static TableLock on(String table, String mode, DataSource database) throws SQLException {
        Connection connection = database.getConnection();
        try (Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("lock table %s in %s mode".formatted(table, mode));
        }
        return new TableLock(connection);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
