package dev.partita.internal.springbatch.reader;

import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.partitioners.FileRangeReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.PagingQueryProvider;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemReader;
import org.springframework.batch.infrastructure.item.file.ResourceAwareItemReaderItemStream;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.batch.infrastructure.item.support.CompositeItemReader;
import org.springframework.core.io.Resource;

/** What a step's reader is made of, delegates included, and what that says about its input. */
record ReaderParts(List<Object> parts) {

    /** By name, because they need libraries that the application may not have. */
    private static final Set<String> QUEUES =
            Set.of("AmqpItemReader", "JmsItemReader", "KafkaItemReader", "BlockingQueueItemReader");

    static ReaderParts of(ItemReader<?> reader) {
        return new ReaderParts(Parts.of(List.of(reader), ItemReader.class::isInstance));
    }

    /** Tells whether reading takes an item out of the input, so that there is nothing to pass over. */
    boolean readsQueue() {
        return parts.stream().anyMatch(part -> QUEUES.contains(part.getClass().getSimpleName()));
    }

    /** Tells whether its position is a number of rows, which holds only while the input stands still. */
    boolean countsRows() {
        return parts.stream()
                .anyMatch(part -> part instanceof AbstractItemCountingItemStreamItemReader<?> && !isFile(part));
    }

    /** Tells whether it has loaded its items into memory, so that a position of its own may be an index. */
    boolean holdsItems() {
        return parts.stream()
                .filter(ItemStream.class::isInstance)
                .flatMap(part -> Fields.valuesOf(part).stream())
                .anyMatch(value -> value instanceof Iterator<?>
                        || value instanceof Resource[]
                        || (value instanceof List<?> list
                                && !list.isEmpty()
                                && !(list.get(0) instanceof ItemReader<?>)));
    }

    /** Tells whether it has {@code saveState(false)}, which is Spring Batch's advice for an input that shrinks. */
    boolean savesNoRowCount() {
        return parts.stream()
                .anyMatch(part -> part instanceof AbstractItemCountingItemStreamItemReader<?> counting
                        && !isFile(part)
                        && !counting.isSaveState());
    }

    boolean readsOnlyFiles() {
        return !files().isEmpty() && !countsRows();
    }

    /** Returns the reader of a file's range, if that is all of its input. */
    Optional<FileRangeReader> fileRange() {
        List<Object> ranges =
                parts.stream().filter(FileRangeReader.class::isInstance).toList();
        return ranges.size() == 1 && files().isEmpty() && !countsRows() && !readsQueue()
                ? Optional.of((FileRangeReader) ranges.get(0))
                : Optional.empty();
    }

    List<Resource> files() {
        List<Resource> files = new ArrayList<>();
        for (Object part : parts) {
            if (part instanceof MultiResourceItemReader<?>) {
                return PrivateMember.READER_RESOURCES.getOrNull(part) instanceof Resource[] all
                        ? List.of(all)
                        : List.of();
            }
            if (isFile(part)) {
                Fields.valuesOf(part).stream()
                        .filter(Resource.class::isInstance)
                        .forEach(file -> files.add((Resource) file));
            }
        }
        return files;
    }

    /** Returns the columns by which its only query pages, which Spring Batch requires to be unique. */
    Collection<String> sortKeys() {
        List<Object> queries = parts.stream()
                .filter(AbstractItemCountingItemStreamItemReader.class::isInstance)
                .toList();
        return queries.size() == 1
                        && queries.get(0) instanceof JdbcPagingItemReader<?> paging
                        && PrivateMember.PAGING_QUERY.getOrNull(paging) instanceof PagingQueryProvider query
                ? query.getSortKeysWithoutAliases().keySet()
                : List.of();
    }

    /** Returns which delegate of a {@link CompositeItemReader} is giving items now. The delegates' keys may overlap. */
    int presentDelegate() {
        for (Object part : parts) {
            if (part instanceof CompositeItemReader<?>) {
                List<?> delegates = PrivateMember.READER_DELEGATES.get(part);
                return PrivateMember.READER_DELEGATE.getOrNull(part) instanceof ItemReader<?> present
                        ? delegates.indexOf(present)
                        : 0;
            }
        }
        return 0;
    }

    boolean contains(Object target) {
        return parts.stream().anyMatch(target::equals);
    }

    private static boolean isFile(Object part) {
        return part instanceof ResourceAwareItemReaderItemStream<?>;
    }
}
