package dev.partita.internal.springbatch.file;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemStreamSupport;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter;
import org.springframework.batch.infrastructure.item.file.ResourceSuffixCreator;
import org.springframework.batch.infrastructure.item.json.JsonFileItemWriter;
import org.springframework.batch.infrastructure.item.support.AbstractFileItemWriter;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemWriter;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;

/**
 * One of Spring Batch's file writers, seen from the inside: that for flat files, JSON or XML, or a MultiResourceItemWriter
 * with its delegate. Every change to its settings can be undone, because it may be a singleton.
 */
final class StockWriter {

    /** Begins the name of a writer that would replace its file in each execution, if it were not made to save its state. */
    static final String DISPOSABLE_NAME = "partita.writer";

    private static final String PART_INDEX = "resource.index";
    private static final String PART_ITEMS = "resource.item.count";

    private final ItemStreamSupport outer;

    /** What writes the file. A MultiResourceItemWriter may have a delegate of the application's. */
    private final Object inner;

    private final Deque<Runnable> undo = new ArrayDeque<>();

    StockWriter(Object writer) {
        this.outer = (ItemStreamSupport) writer;
        this.inner = hasParts() ? JobStructure.withoutProxies(PrivateMember.PARTS_DELEGATE.get(writer)) : writer;
    }

    static boolean isOne(Object candidate) {
        return writesOneFile(candidate) || candidate instanceof MultiResourceItemWriter<?>;
    }

    static boolean writesOneFile(Object candidate) {
        return candidate instanceof AbstractFileItemWriter<?> || candidate instanceof StaxEventItemWriter<?>;
    }

    ItemStreamSupport stream() {
        return outer;
    }

    Object inner() {
        return inner;
    }

    String name() {
        return String.valueOf(outer.getName());
    }

    @Nullable
    Resource resource() {
        return (Resource) resourceField().getOrNull(outer);
    }

    /** Returns null unless it has a resource that is, or will be, an ordinary file. For parts, this is their prefix. */
    @Nullable
    Path path() {
        Resource resource = resource();
        try {
            Path path = resource == null
                    ? null
                    : resource.getFile().toPath().toAbsolutePath().normalize();
            return path == null || (!hasParts() && isSpecial(path)) ? null : path;
        } catch (IOException | UnsupportedOperationException noFile) {
            return null;
        }
    }

    /** A descriptor such as /dev/stdout may lead to an ordinary file, but cannot be replaced. */
    private static boolean isSpecial(Path path) {
        return (Files.exists(path) && !Files.isRegularFile(path))
                || path.toString().matches("/dev/(stdout|stderr|fd/.*)|/proc/.*");
    }

    boolean hasParts() {
        return outer instanceof MultiResourceItemWriter<?>;
    }

    /** Returns what follows the prefix in the name of a part, counted from 1. */
    String suffix(int part) {
        return PrivateMember.PARTS_SUFFIX.<ResourceSuffixCreator>get(outer).getSuffix(part);
    }

    boolean appends() {
        return inner instanceof AbstractFileItemWriter<?> && PrivateMember.TEXT_APPENDS.isTrue(inner);
    }

    boolean mayReplace() {
        return !writesOneFile(inner)
                || (isXml() ? PrivateMember.XML_REPLACES : PrivateMember.TEXT_REPLACES).isTrue(inner);
    }

    boolean hasFooter() {
        return !(inner instanceof AbstractFileItemWriter<?>) || PrivateMember.TEXT_FOOTER.getOrNull(inner) != null;
    }

    boolean hasHeader() {
        return !(inner instanceof AbstractFileItemWriter<?>) || PrivateMember.TEXT_HEADER.getOrNull(inner) != null;
    }

    boolean isOpen() {
        return flag(PrivateMember.FILE_IS_OPEN);
    }

    /** Tells whether it was opened with a position. */
    boolean hasResumed() {
        return flag(PrivateMember.FILE_HAS_RESUMED);
    }

    /**
     * Has it save its position, under a name that no other writer of the step has.
     *
     * @return whether it did not do so before
     */
    boolean saveStateApart(Set<String> names) {
        boolean changed = false;
        for (Object writer : hasParts() && writesOneFile(inner) ? List.of(outer, inner) : List.<Object>of(outer)) {
            ItemStreamSupport stream = (ItemStreamSupport) writer;
            String name = String.valueOf(stream.getName());
            // A writer and its delegate have different keys, so they may share a name.
            String kind = writer instanceof MultiResourceItemWriter<?> ? "parts " : "";
            boolean saves = PrivateMember.WRITER_SAVES_STATE.isTrue(writer);
            if (!saves || !names.add(kind + name)) {
                changed = true;
                override(writer, PrivateMember.WRITER_SAVES_STATE, true);
                String unique = (saves || appends() ? name : DISPOSABLE_NAME) + "#" + names.size();
                names.add(kind + unique);
                stream.setName(unique);
                undo.push(() -> stream.setName(name));
            }
        }
        return changed;
    }

    /** Returns the part that the context's position is in, or that comes next. */
    int partIn(ExecutionContext context) {
        return context.getInt(outer.getExecutionContextKey(PART_INDEX), 1);
    }

    /**
     * Tells whether the writer is to go on in a file that has been begun. If not, the context loses the keys that would
     * make it try.
     */
    boolean prepareToResume(ExecutionContext context) {
        if (hasParts()) {
            String items = outer.getExecutionContextKey(PART_ITEMS);
            if (context.getInt(items, 0) == 0) {
                // It would open the next part at the last one's position.
                context.remove(items);
                return false;
            }
        } else {
            // These two rely on what they find out when they first open their file.
            if (isEmptyIn(context)
                    && (PrivateMember.WRITER_DELETES_EMPTY.isTrue(inner)
                            || (inner instanceof JsonFileItemWriter<?> && appends()))) {
                context.remove(positionKey());
            }
            return context.containsKey(positionKey());
        }
        return true;
    }

    /** Returns how many files it leaves if it closes at the context's position. */
    int filesIn(ExecutionContext context) {
        if (hasParts()) {
            return partIn(context) - (context.getInt(outer.getExecutionContextKey(PART_ITEMS), 0) == 0 ? 1 : 0);
        }
        return isEmptyIn(context) && PrivateMember.WRITER_DELETES_EMPTY.isTrue(inner) ? 0 : 1;
    }

    private boolean isEmptyIn(ExecutionContext context) {
        return context.getLong(key(isXml() ? "record.count" : "written"), 0) == 0;
    }

    /** Returns the committed length of the file that has been begun. */
    long positionIn(ExecutionContext context) {
        return writesOneFile(inner) ? context.getLong(positionKey(), 0) : 0;
    }

    /** An appending JSON writer would cut its file at the last bracket, even when it resumes. */
    void stopAppending() {
        if (!hasParts() && appends()) {
            override(inner, PrivateMember.TEXT_APPENDS, false);
        }
    }

    void keepEmptyFile() {
        if (writesOneFile(inner)) {
            override(inner, PrivateMember.WRITER_DELETES_EMPTY, false);
        }
    }

    void writeTo(Path file) {
        override(outer, resourceField(), new FileSystemResource(file));
    }

    /** Closes the file under the writer, so that whatever it writes from now on fails. */
    void closeFile() {
        Object state = state();
        PrivateMember field = isXml() ? PrivateMember.XML_CHANNEL : PrivateMember.TEXT_CHANNEL;
        try {
            if (state != null && field.getOrNull(state) instanceof FileChannel channel) {
                channel.close();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(StockWriter.class).debug("A file could not be closed", e);
        }
    }

    /** Makes it as if it had not been opened, without a footer. */
    void forgetFile() {
        closeFile();
        if (!writesOneFile(inner)) {
            ((ItemStream) inner).close();
        } else {
            PrivateMember.WRITER_STATE.set(inner, null);
        }
    }

    /** Opens its empty file once more, so that it writes the header that a rollback has dropped. */
    void beginAgain() throws IOException {
        forgetFile();
        Files.deleteIfExists(requireNonNull(path()));
        outer.open(new ExecutionContext());
    }

    void undoChanges() {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        if (isXml() && !isOpen()) {
            // Its scope closes it once more. If it has written nothing, that would delete the target, perhaps a
            // successor's.
            PrivateMember.XML_RECORDS.set(inner, 1L);
        }
    }

    /** A value that the application has set meanwhile stays. */
    private void override(Object writer, PrivateMember field, Object value) {
        Object former = field.get(writer);
        field.set(writer, value);
        undo.push(() -> {
            if (value.equals(field.getOrNull(writer))) {
                field.set(writer, former);
            }
        });
    }

    private PrivateMember resourceField() {
        return hasParts() ? PrivateMember.PARTS_PREFIX : PrivateMember.WRITER_RESOURCE;
    }

    private boolean isXml() {
        return inner instanceof StaxEventItemWriter<?>;
    }

    private String positionKey() {
        return key(isXml() ? "position" : "current.count");
    }

    private String key(String name) {
        return ((ItemStreamSupport) inner).getExecutionContextKey(name);
    }

    private @Nullable Object state() {
        return writesOneFile(inner) ? PrivateMember.WRITER_STATE.getOrNull(inner) : null;
    }

    /** An XML writer keeps its flags itself, and the others keep theirs with the open file. */
    private boolean flag(PrivateMember field) {
        Object owner = isXml() ? inner : state();
        return owner != null && field.isTrue(owner);
    }
}
