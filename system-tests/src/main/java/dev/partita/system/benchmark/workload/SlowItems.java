package dev.partita.system.benchmark.workload;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/** The straggler scenario's work, the same for Partita and for stock: each item is a row, and a wait for another system. */
@Configuration(proxyBeanMethods = false)
public final class SlowItems {

    public static final String NAME = "slowItemsWorker";
    public static final int PARTITIONS = 16;
    public static final int MILLIS_PER_ITEM = 10;
    public static final int CHUNK = 10;

    static final String FIRST = "first";
    private static final String NEXT = "next";
    static final String END = "end";

    /** The first partition has 80% of the job parameter {@code items}. The others share the rest. */
    public static Map<String, ExecutionContext> ranges(int gridSize) {
        int items = Parameters.number("items");
        int heavy = items * 4 / 5;
        IntUnaryOperator start = number -> number == 0 ? 0 : heavy + (items - heavy) * (number - 1) / (PARTITIONS - 1);
        Map<String, ExecutionContext> ranges = new LinkedHashMap<>();
        IntStream.range(0, PARTITIONS)
                .forEach(number -> ranges.put(
                        "partition" + number, range(start.applyAsInt(number), start.applyAsInt(number + 1))));
        return ranges;
    }

    static int nextIn(ExecutionContext range) {
        return range.getInt(NEXT, range.getInt(FIRST));
    }

    static ExecutionContext range(int first, int end) {
        return new ExecutionContext(Map.of(FIRST, first, END, end));
    }

    @Bean(NAME)
    Step slowItemsWorker(JobRepository repository, PlatformTransactionManager transactions, DataSource dataSource) {
        JdbcClient jdbc = JdbcClient.create(dataSource);
        Tasklet chunk = (contribution, context) -> {
            ExecutionContext range = contribution.getStepExecution().getExecutionContext();
            int from = nextIn(range);
            int to = Math.min(range.getInt(END), from + CHUNK);
            jdbc.sql("insert into slow_item select generate_series(?, ? - 1)")
                    .params(from, to)
                    .update();
            Thread.sleep((long) MILLIS_PER_ITEM * (to - from));
            range.putInt(NEXT, to);
            return RepeatStatus.continueIf(to < range.getInt(END));
        };
        return new StepBuilder(NAME, repository).tasklet(chunk, transactions).build();
    }
}
