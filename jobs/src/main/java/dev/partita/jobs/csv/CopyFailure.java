package dev.partita.jobs.csv;

import static dev.partita.jobs.csv.CsvImportException.show;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Says where in the file a COPY has failed. PostgreSQL counts the lines of the block, which mean nothing to a user. */
final class CopyFailure {

    /** What follows the table's name, in any language of the server: the line, and perhaps the column and its value. */
    private static final Pattern PLACE = Pattern.compile("(?s)\\D*(\\d{1,9})(?:, \\S+ (.*?): (.*))?(?:\\D.*)?");

    /** The SQL states of bad data, of a broken constraint and of an error that a trigger raises. */
    private static final Pattern OF_THE_DATA = Pattern.compile("(22|23|P0)...");

    private CopyFailure() {}

    static SQLException explain(SQLException failure, ImportPlan plan, Block block) {
        ServerErrorMessage server = failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
        String where = server == null ? "" : requireNonNullElse(server.getWhere(), "");
        String start = "COPY " + plan.table();
        // A trigger's own place comes first.
        Matcher place = PLACE.matcher(where.substring(Math.min(where.length(), where.indexOf(start) + start.length())));
        int row = where.contains(start) && place.matches() ? Integer.parseInt(place.group(1)) : 0;
        if (server == null || row < 1 || row > block.size()) {
            return new SQLException(
                    "Cannot copy the records that start on lines %d to %d of %s"
                            .formatted(block.line(0), block.line(block.size() - 1), plan.file()),
                    failure.getSQLState(),
                    failure);
        }
        String value =
                place.group(2) == null ? "" : ", column %s, value %s".formatted(show(place.group(2)), place.group(3));
        // Not chained: a run shows its root cause, which would name the wrong line.
        return new SQLException(
                "The table refuses line %d of %s%s: %s.%s%s"
                        .formatted(
                                block.line(row - 1),
                                plan.file(),
                                value,
                                server.getMessage(),
                                server.getDetail() == null ? "" : " " + server.getDetail(),
                                OF_THE_DATA
                                                .matcher(String.valueOf(server.getSQLState()))
                                                .matches()
                                        ? " Mend that line, and restart the run."
                                        : ""),
                failure.getSQLState());
    }
}
