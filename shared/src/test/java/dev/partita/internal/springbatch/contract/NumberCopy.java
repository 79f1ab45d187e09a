package dev.partita.internal.springbatch.contract;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A chunk step that copies the numbers 1 to 12 in chunks of five. It cannot read 2, filters 4 and 11, cannot process 6,
 * and cannot write 3, 8 and 12.
 */
@SuppressWarnings("removal")
final class NumberCopy implements SkipListener<Integer, Integer> {

    enum Builder {
        CURRENT,
        DEPRECATED
    }

    /** What the writer and the skip listener have written in transactions that committed. */
    final List<String> rows = new ArrayList<>();

    int reads;

    /** The numbers that no longer fail. */
    final Set<Integer> mended = new HashSet<>();

    Step step(Builder builder, JobRepository repository) {
        StepBuilder step = new StepBuilder("copy", repository);
        ItemProcessor<Integer, Integer> processor = n -> failOn(n, 6) == 4 || n == 11 ? null : n;
        ItemWriter<Integer> writer = chunk -> chunk.forEach(n -> write("item " + failOn(n, 3, 8, 12)));
        if (builder == Builder.CURRENT) {
            return step.<Integer, Integer>chunk(5)
                    .reader(new Reader())
                    .processor(processor)
                    .writer(writer)
                    .faultTolerant()
                    .skipPolicy((failure, count) -> failure instanceof IllegalArgumentException)
                    .skipListener(this)
                    .build();
        }
        return step.<Integer, Integer>chunk(5, new ResourcelessTransactionManager())
                .reader(new Reader())
                .processor(processor)
                .writer(writer)
                .faultTolerant()
                .skip(IllegalArgumentException.class)
                .skipLimit(100)
                .listener(this)
                .build();
    }

    @Override
    public void onSkipInRead(Throwable failure) {
        write("unread " + failure.getMessage());
    }

    @Override
    public void onSkipInProcess(Integer item, Throwable failure) {
        write("unprocessed " + item);
    }

    @Override
    public void onSkipInWrite(Integer item, Throwable failure) {
        write("unwritten " + item);
    }

    private void write(String row) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                rows.add(row);
            }
        });
    }

    private int failOn(int number, Integer... bad) {
        if (List.of(bad).contains(number) && !mended.contains(number)) {
            throw new IllegalArgumentException(String.valueOf(number));
        }
        return number;
    }

    private final class Reader implements ItemStreamReader<Integer> {

        private int position;

        @Override
        public void open(ExecutionContext context) {
            position = context.getInt("position", 0);
        }

        @Override
        public @Nullable Integer read() {
            reads++;
            return position == 12 ? null : failOn(++position, 2);
        }

        @Override
        public void update(ExecutionContext context) {
            context.putInt("position", position);
        }
    }
}
