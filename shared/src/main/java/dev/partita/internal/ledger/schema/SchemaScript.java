package dev.partita.internal.ledger.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/**
 * The schema as plain SQL, and the names of what it creates. The command line uses this class too, so it must not
 * depend on Flyway, or on any part of Spring but spring-core.
 */
public final class SchemaScript {

    static final String LOCATION = "dev/partita/ledger";
    static final String HISTORY = "partita_schema_history";

    /** The table comment that marks Spring Batch's tables as created by Partita, and not by the application. */
    static final String MARK = "Created by Partita";

    /** Nodes never write to these. */
    static final List<String> READ_ONLY = List.of("partita_ledger", HISTORY);

    private final String tablePrefix;
    private final String stepSequence;
    private final List<Migration> migrations;

    /**
     * @param stepSequence the sequence that numbers step executions
     * @param migrations oldest first
     */
    SchemaScript(String tablePrefix, String stepSequence, List<Migration> migrations) {
        this.tablePrefix = tablePrefix;
        this.stepSequence = stepSequence;
        this.migrations = migrations;
    }

    public static SchemaScript forPrefix(String tablePrefix) {
        if (!tablePrefix.matches("([A-Za-z_]\\w{0,62}\\.)?([A-Za-z_]\\w{0,39})?")) {
            throw new IllegalArgumentException(("The table prefix is '%s', but must be up to 40 letters, digits and"
                            + " underscores, with or without a schema, such as BATCH_ or jobs.BATCH_")
                    .formatted(tablePrefix));
        }
        return new SchemaScript(tablePrefix, tablePrefix + "STEP_EXECUTION_SEQ", Migration.allIn(LOCATION));
    }

    /** Returns the version of the schema that this code works on. */
    public static int latestVersion() {
        return forPrefix("").version();
    }

    public String tablePrefix() {
        return tablePrefix;
    }

    /**
     * Returns SQL that creates the same schema as a starting node would, including the Flyway history that later
     * migrations continue from.
     */
    public String whole() {
        return String.join(
                "\n",
                heading("schema, version " + version()),
                batchTables(),
                historyTable(HISTORY) + "\n",
                migrationsAfter(0));
    }

    /** Brings a database from that version to this one. It fails, before any change, on a database of another version. */
    public String upgradeFrom(int installed) {
        List<Integer> versions = migrations.stream().map(Migration::version).toList();
        if (!versions.contains(installed)) {
            throw new IllegalArgumentException(
                    "The version to upgrade from is %d, but must be one of %s. For a new database, leave it out"
                            .formatted(installed, versions));
        }
        if (installed == version()) {
            return "-- Version %d is the latest. There is nothing to upgrade.\n".formatted(installed);
        }
        return """
                %s
                set transaction isolation level read committed;
                do $$
                declare installed integer := (select max(version::integer) from %s where success);
                begin
                    if installed is distinct from %d then
                        raise 'This script upgrades from version %3$d, but the schema has version %%', installed;
                    end if;
                end $$;

                %s""".formatted(
                        heading("upgrade from version %d to %d".formatted(installed, version())),
                        HISTORY,
                        installed,
                        migrationsAfter(installed));
    }

    /** Returns SQL that grants a role all that a node needs. That includes no right to change the schema. */
    public String grantsTo(String role) {
        if (role.isEmpty() || role.getBytes(UTF_8).length > 63 || role.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "The role is '%s', but must have from 1 to 63 bytes, and no control characters".formatted(role));
        }
        return """
                grant select on %2$s to %1$s;
                grant select, insert, update, delete on
                    %3$s
                to %1$s;
                grant usage on sequence %4$s to %1$s;
                """.formatted(
                        quoted(role),
                        String.join(", ", READ_ONLY),
                        tables().filter(table -> !READ_ONLY.contains(table)).collect(joining(",\n    ")),
                        String.join(", ", created("sequence")));
    }

    List<Migration> migrations() {
        return migrations;
    }

    String batchTables() {
        String tables = resource("org/springframework/batch/core/schema-postgresql.sql")
                .replaceAll("(?m)^--.*\\R+", "")
                .replace("BATCH_STEP_EXECUTION_SEQ", "%SEQUENCE%")
                .replace("BATCH_", tablePrefix)
                .replace("%SEQUENCE%", stepSequence);
        return """
                -- Spring Batch's own tables, unless they exist.
                do $$ begin if to_regclass('%1$sJOB_INSTANCE') is null then

                %2$s
                comment on table %1$sJOB_INSTANCE is '%3$s';

                end if; end $$;
                """.formatted(tablePrefix, tables.strip(), MARK);
    }

    static String historyTable(String name) {
        return """
                create table %s (
                    installed_rank integer       not null primary key,
                    version        varchar(50),
                    description    varchar(200)  not null,
                    type           varchar(20)   not null,
                    script         varchar(1000) not null,
                    checksum       integer,
                    installed_by   varchar(100)  not null,
                    installed_on   timestamp     not null default now(),
                    execution_time integer       not null,
                    success        boolean       not null
                );""".formatted(name);
    }

    static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    Stream<String> tables() {
        return created("table").stream();
    }

    /** Returns the names of the tables, sequences, indexes, functions or triggers. */
    List<String> created(String kind) {
        return Pattern.compile(
                        "(?im)^create (?:unique |unlogged |or replace )?" + kind + " (?:if not exists )?([^\\s(]+)")
                .matcher(whole())
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    int version() {
        return migrations.get(migrations.size() - 1).version();
    }

    private String migrationsAfter(int installed) {
        return migrations.stream()
                .filter(migration -> migration.version() > installed)
                .map(migration -> migration.toSql(tablePrefix))
                .collect(joining("\n"));
    }

    private static String heading(String subject) {
        return """
                -- Partita's %s. Run it once, in one transaction, with the application's search_path:
                --     psql --single-transaction --set ON_ERROR_STOP=1 --file partita.sql
                """.formatted(subject);
    }

    static String resource(String path) {
        try {
            return new ClassPathResource(path, SchemaScript.class.getClassLoader()).getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + path, e);
        }
    }
}
