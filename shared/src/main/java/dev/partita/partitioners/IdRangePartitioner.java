package dev.partita.partitioners;

import dev.partita.StragglerSplitter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Cuts a table into ranges of an integer column that hold about equally many rows, however sparse the ids are.
 *
 * <p>Each context has the inclusive bounds {@value #MIN_VALUE} and {@value #MAX_VALUE}, as {@code long}s. The ranges
 * cover every value from the smallest id to the largest, without gap or overlap. Rows that share an id share a
 * partition, so there can be fewer partitions than the grid size. A row whose id is null would be in
 * none, so it is refused.
 */
public class IdRangePartitioner implements Partitioner, StragglerSplitter {

    /** The context key of a range's first id. */
    public static final String MIN_VALUE = "minValue";

    /** The context key of a range's last id. */
    public static final String MAX_VALUE = "maxValue";

    private static final String NAME =
            "(?:[\\p{L}_][\\p{L}\\p{N}_$]*|\"[^\"\\x00]+\"|`[^`\\x00]+`|\\[[\\p{L}\\p{N}_ ]+])";
    private static final Pattern QUALIFIED_NAME = Pattern.compile(NAME + "(?:\\." + NAME + ")?");

    private static final int LEAST_ROWS_OF_A_PART = 100;

    private final JdbcClient jdbc;
    private final String table;
    private final String column;
    private final boolean ignoresNullIds;

    private record Tile(long first, long last) {}

    /**
     * Names are written as in the database's SQL: {@code loan}, {@code billing.loan}, {@code "Loan"} or {@code `order`}.
     *
     * @throws IllegalArgumentException if a name is anything else
     */
    public IdRangePartitioner(DataSource dataSource, String table, String column) {
        this(JdbcClient.create(dataSource), checked(table), checked(column), false);
    }

    private IdRangePartitioner(JdbcClient jdbc, String table, String column, boolean ignoresNullIds) {
        this.jdbc = jdbc;
        this.table = table;
        this.column = column;
        this.ignoresNullIds = ignoresNullIds;
    }

    /** Returns a partitioner that leaves out the rows whose id is null, where this one refuses them. */
    public IdRangePartitioner ignoringNullIds() {
        return new IdRangePartitioner(jdbc, table, column, true);
    }

    @Override
    public Map<String, ExecutionContext> partition(int gridSize) {
        if (gridSize < 1) {
            throw new IllegalArgumentException("The grid size is %d, but must be at least 1".formatted(gridSize));
        }
        long withoutId = ignoresNullIds ? 0 : count(column + " IS NULL");
        if (withoutId > 0) {
            throw new IllegalStateException(
                    "Column %s is null in %d of the rows of %s, and no partition would read those. Give them ids, or leave them out with ignoringNullIds()."
                            .formatted(column, withoutId, table));
        }
        Map<String, ExecutionContext> ranges = new LinkedHashMap<>();
        List<Tile> tiles = tiles(gridSize, column + " IS NOT NULL");
        if (!tiles.isEmpty()) {
            rangesOf(tiles, tiles.get(0).first()).forEach(range -> ranges.put("partition" + ranges.size(), range));
        }
        return ranges;
    }

    /**
     * Wraps a range's reader so that its checkpoints have the last id that it has read, which a split needs. The reader must
     * save its own position, and give one item for each id. A range is split only if its ids come in rising order.
     */
    public static <T> ItemStreamReader<T> trackingIds(ItemStreamReader<T> reader, ToLongFunction<? super T> id) {
        return new IdTrackingReader<>(reader, id);
    }

    @Override
    public long left(ExecutionContext checkpoint) {
        // Halved, so that the widest range fits.
        return checkpoint.getLong(MAX_VALUE) / 2
                - checkpoint.getLong(IdTrackingReader.LAST_ID, checkpoint.getLong(MIN_VALUE)) / 2;
    }

    /**
     * Cuts the rest into ranges of about equally many rows, and of at least 100. It does not if a row up to the last id
     * that was read may still be unread.
     */
    @Override
    public Optional<Split> split(ExecutionContext checkpoint, int parts) {
        if (!(checkpoint.get(IdTrackingReader.LAST_ID) instanceof Long last) || !hasReadAllUpTo(last, checkpoint)) {
            return Optional.empty();
        }
        long max = checkpoint.getLong(MAX_VALUE);
        String rest = column + " > " + last + " AND " + column + " <= " + max;
        int count = (int) Math.min(parts, count(rest) / LEAST_ROWS_OF_A_PART);
        List<ExecutionContext> ranges = count < 2 ? List.of() : rangesOf(tiles(count, rest), last + 1);
        if (ranges.isEmpty()) {
            return Optional.empty();
        }
        ranges.get(ranges.size() - 1).putLong(MAX_VALUE, max);
        return Optional.of(new Split(range(checkpoint.getLong(MIN_VALUE), last), ranges));
    }

    /**
     * That ids have risen so far proves nothing about the next. Either the query sorts by them, or those that were read
     * must be just the ones that the table has.
     */
    private boolean hasReadAllUpTo(long last, ExecutionContext checkpoint) {
        if (QueryOrder.plainName(column).equals(checkpoint.get(IdTrackingReader.ORDERED_BY))) {
            return count(column + " = " + last) <= 1;
        }
        return jdbc.sql("SELECT count(*), sum(%2$s) FROM %1$s WHERE %2$s >= %3$s AND %2$s <= %4$s"
                        .formatted(table, column, checkpoint.getLong(MIN_VALUE), last))
                .query((row, number) -> row.getLong(1) > 0
                        && row.getLong(1) == checkpoint.getLong(IdTrackingReader.ID_COUNT, 0)
                        && row.getBigDecimal(2).longValue() == checkpoint.getLong(IdTrackingReader.ID_SUM, 0))
                .single();
    }

    private long count(String condition) {
        return jdbc.sql("SELECT count(*) FROM %s WHERE %s".formatted(table, condition))
                .query(Long.class)
                .single();
    }

    private List<Tile> tiles(int count, String condition) {
        // Some databases take no parameter as the argument of ntile.
        return jdbc.sql("""
                SELECT min(id), max(id)
                FROM (SELECT %2$s AS id, ntile(%3$s) OVER (ORDER BY %2$s) AS tile FROM %1$s WHERE %4$s) tiles
                GROUP BY tile
                ORDER BY tile
                """.formatted(table, column, count, condition))
                .query((row, number) -> new Tile(id(row.getObject(1)), id(row.getObject(2))))
                .list();
    }

    private static List<ExecutionContext> rangesOf(List<Tile> tiles, long first) {
        List<ExecutionContext> ranges = new ArrayList<>();
        Tile previous = null;
        for (Tile tile : tiles) {
            if (previous == null || tile.last() > previous.last()) {
                ranges.add(range(previous == null ? first : previous.last() + 1, tile.last()));
                previous = tile;
            }
        }
        return ranges;
    }

    private static ExecutionContext range(long min, long max) {
        return new ExecutionContext(Map.of(MIN_VALUE, min, MAX_VALUE, max));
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
