package dev.partita.internal.ledger.business;

import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of business database. The command line uses this class too, so it must not depend on Spring. */
public enum Dialect {
    POSTGRESQL("varchar(36)", "bigint", "text", ""),
    MYSQL("varchar(36)", "bigint", "longtext", " engine = InnoDB default charset = utf8mb4"),
    MARIADB("varchar(36)", "bigint", "longtext", " engine = InnoDB default charset = utf8mb4"),
    ORACLE("varchar2(36)", "number(19)", "clob", ""),
    SQLSERVER("nvarchar(36)", "bigint", "nvarchar(max)", ""),
    /** Any other database, in standard SQL. */
    STANDARD("varchar(36)", "bigint", "clob", "");

    static final String TABLE = "partita_step_checkpoint";

    private final String idType;
    private final String longType;
    private final String textType;
    private final String options;

    Dialect(String idType, String longType, String textType, String options) {
        this.idType = idType;
        this.longType = longType;
        this.textType = textType;
        this.options = options;
    }

    /** @param product as JDBC's metadata names it */
    static Dialect ofProduct(String product) {
        String name = product.toUpperCase(Locale.ROOT).replace(" ", "");
        return Stream.of(values())
                .filter(dialect -> name.contains(dialect.name()))
                .findFirst()
                .orElse(STANDARD);
    }

    /** Returns the name by which the command line knows it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the SQL for a database's owner to run. */
    public String script() {
        boolean tested = this == POSTGRESQL || isMysqlFamily();
        return """
                -- Partita's table for a business database (%s%s). Create it in the schema that the steps' connections use,
                -- and let their user select, insert, update and delete.
                %s;
                """.formatted(label(), tested ? "" : ", untested", createTable());
    }

    String createTable() {
        return """
                create table %s (
                    id         %2$s not null primary key,
                    ledger_id  %2$s not null,
                    closed     smallint not null,
                    session_id %3$s,
                    begun      %3$s,
                    written_at %3$s not null,
                    state      %4$s
                )%5$s""".formatted(TABLE, idType, longType, textType, options);
    }

    boolean isMysqlFamily() {
        return this == MYSQL || this == MARIADB;
    }
}
