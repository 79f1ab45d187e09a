package dev.partita.partitioners;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Cuts a table into ranges of an integer column that hold about equally many rows, however sparse the ids are.
 *
 * <p>Each context has the inclusive bounds {@value #MIN_VALUE} and {@value #MAX_VALUE}, as {@code long}s. The ranges
 * cover every value from the smallest id to the largest, without gap or overlap. Rows that share an id share a
 * partition, so there can be fewer partitions than the grid size. Rows whose id is null are in none.
 */
public final class IdRangePartitioner implements Partitioner {

    /** The context key of a range's first id. */
    public static final String MIN_VALUE = "minValue";

    /** The context key of a range's last id. */
    public static final String MAX_VALUE = "maxValue";

    private static final String NAME =
            "(?:[\\p{L}_][\\p{L}\\p{N}_$]*|\"[^\"\\x00]+\"|`[^`\\x00]+`|\\[[\\p{L}\\p{N}_ ]+])";
    private static final Pattern QUALIFIED_NAME = Pattern.compile(NAME + "(?:\\." + NAME + ")?");

    private final JdbcClient jdbc;
    private final String table;
    private final String column;

    private record Tile(long first, long last) {}

    /**
     * Names are written as in the database's SQL: {@code loan}, {@code billing.loan}, {@code "Loan"} or {@code `order`}.
     *
     * @throws IllegalArgumentException if a name is anything else
     */
    public IdRangePartitioner(DataSource dataSource, String table, String column) {
        this.jdbc = JdbcClient.create(dataSource);
        this.table = checked(table);
        this.column = checked(column);
    }

    @Override
    public Map<String, ExecutionContext> partition(int gridSize) {
        if (gridSize < 1) {
            throw new IllegalArgumentException("The grid size is %d, but must be at least 1".formatted(gridSize));
        }
        // Some databases take no parameter as the argument of ntile.
        String query = """
                SELECT min(id), max(id)
                FROM (SELECT %2$s AS id, ntile(%3$d) OVER (ORDER BY %2$s) AS tile FROM %1$s WHERE %2$s IS NOT NULL) tiles
                GROUP BY tile
                ORDER BY tile
                """.formatted(table, column, gridSize);
        List<Tile> tiles = jdbc.sql(query)
                .query((row, number) -> new Tile(id(row.getObject(1)), id(row.getObject(2))))
                .list();
        Map<String, ExecutionContext> ranges = new LinkedHashMap<>();
        Tile previous = null;
        for (Tile tile : tiles) {
            if (previous == null || tile.last() > previous.last()) {
                ExecutionContext range = new ExecutionContext();
                range.putLong(MIN_VALUE, previous == null ? tile.first() : previous.last() + 1);
                range.putLong(MAX_VALUE, tile.last());
                ranges.put("partition" + ranges.size(), range);
                previous = tile;
            }
        }
        return ranges;
    }

    /** Rounded bounds would lose the rows between them, so only types without fractions pass. */
    private long id(Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof BigInteger number) {
            return number.longValueExact();
        }
        if (value instanceof BigDecimal number && number.scale() <= 0) {
            return number.longValueExact();
        }
        throw new IllegalArgumentException(
                "Column %s holds '%s', which is not an integer. Partition by an integer column."
                        .formatted(column, value));
    }

    private static String checked(String name) {
        if (!QUALIFIED_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'%s' is not an SQL name. Write it like loan, billing.loan or \"Loan\".".formatted(name));
        }
        return name;
    }
}
