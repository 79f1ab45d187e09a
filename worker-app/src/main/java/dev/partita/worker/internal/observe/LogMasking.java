package dev.partita.worker.internal.observe;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.filter.LevelFilter;
import ch.qos.logback.classic.filter.ThresholdFilter;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.sift.SiftingAppenderBase;
import ch.qos.logback.core.spi.AppenderAttachable;
import ch.qos.logback.core.spi.FilterReply;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Masks one log line as the application's own appenders do. A mask may sit in a pattern, a converter, a layout or an
 * encoder, so none of these is looked into. Each appender's encoder is asked to write the line, and if the text is
 * then no longer whole, what has become of it is cut out of the output.
 */
final class LogMasking {
    /** Written in place of a text, it shows where in the output that text goes. */
    private static final String PLACEHOLDER = "zqxj";

    private final ILoggingEvent event;
    private final LoggerContext logback;
    private final List<Encoder<ILoggingEvent>> encoders = new ArrayList<>();
    private boolean written;
    private boolean refused;

    LogMasking(ILoggingEvent event, LoggerContext logback) {
        this.event = event;
        this.logback = logback;
        String name = event.getLoggerName();
        for (int end = name.length();
                end > 0;
                end = Math.max(name.lastIndexOf('.', end - 1), name.lastIndexOf('$', end - 1))) {
            Optional.ofNullable(logback.exists(name.substring(0, end))).ifPresent(logger -> addAll(logger, false));
        }
        addAll(logback.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME), false);
    }

    /** Tells whether the filters of all appenders keep the line out, for another reason than its level. */
    boolean isWithheld() {
        return refused && !written;
    }

    String message() {
        String plain = String.valueOf(event.getFormattedMessage());
        String text = plain;
        for (Encoder<ILoggingEvent> encoder : encoders) {
            // A layout's converter may go by the arguments. An encoder of JSON may write them apart from the message.
            boolean withArguments = encoder instanceof LayoutWrappingEncoder;
            text = asWritten(
                    encoder,
                    text,
                    message -> copy(withArguments && message.equals(plain) ? null : message, null),
                    true);
        }
        return text;
    }

    /** Applies the masks for exceptions, and those for messages too. */
    String stackTrace(String plain) {
        String text = plain;
        for (Encoder<ILoggingEvent> encoder : encoders) {
            text = asWritten(encoder, text, trace -> copy("", trace), false);
            text = asWritten(encoder, text, trace -> copy(trace, null), false);
        }
        return text;
    }

    private void addAll(AppenderAttachable<ILoggingEvent> holder, boolean refusedBefore) {
        holder.iteratorForAppenders().forEachRemaining(appender -> add(appender, refusedBefore));
    }

    @SuppressWarnings("unchecked") // Whatever hangs on a logger takes logging events.
    private void add(Appender<ILoggingEvent> appender, boolean refusedBefore) {
        boolean refuses = refusedBefore || refuses(appender);
        if (appender instanceof AppenderAttachable<?> holder) {
            addAll((AppenderAttachable<ILoggingEvent>) holder, refuses);
        } else if (appender instanceof SiftingAppenderBase<ILoggingEvent> sifting) {
            sifting.getAppenderTracker().allComponents().stream().limit(1).forEach(one -> add(one, refuses));
        } else if (!(appender instanceof LogAppender) && appender.isStarted()) {
            refused |= refuses;
            written |= !refuses;
            if (encoderOf(appender) instanceof Encoder<?> encoder) {
                encoders.add((Encoder<ILoggingEvent>) encoder);
            }
        }
    }

    private boolean refuses(Appender<ILoggingEvent> appender) {
        return appender.getCopyOfAttachedFiltersList().stream()
                .filter(filter -> !(filter instanceof ThresholdFilter || filter instanceof LevelFilter))
                .map(filter -> filter.decide(event))
                .filter(reply -> reply != FilterReply.NEUTRAL)
                .limit(1)
                .anyMatch(reply -> reply == FilterReply.DENY);
    }

    /** Appenders that send to a server have no common class, but Logback's settings need them to use this name. */
    private static @Nullable Object encoderOf(Appender<ILoggingEvent> appender) {
        if (appender instanceof OutputStreamAppender<ILoggingEvent> stream) {
            return stream.getEncoder();
        }
        Method getter = ReflectionUtils.findMethod(appender.getClass(), "getEncoder");
        return getter == null || !getter.trySetAccessible() ? null : ReflectionUtils.invokeMethod(getter, appender);
    }

    /** @param expected whether every appender has a place for this text, so that one without has replaced it wholly */
    private static String asWritten(
            Encoder<ILoggingEvent> encoder, String text, Function<String, ILoggingEvent> eventWith, boolean expected) {
        Charset charset = encoder instanceof LayoutWrappingEncoder<?> layout
                ? Objects.requireNonNullElse(layout.getCharset(), Charset.defaultCharset())
                : StandardCharsets.UTF_8;
        String output = new String(encoder.encode(eventWith.apply(text)), charset);
        if (output.contains(new String(text.getBytes(charset), charset))) {
            return text;
        }
        String[] around = new String(encoder.encode(eventWith.apply(PLACEHOLDER)), charset).split(PLACEHOLDER, -1);
        if (around.length == 1) {
            return expected ? output.strip() : text;
        }
        String rest = output.substring(commonStart(output, around[0]));
        int next = around.length > 2 && !around[1].isEmpty() ? rest.lastIndexOf(around[1]) : -1;
        String found = rest.substring(0, next >= 0 ? next : rest.length() - commonEnd(rest, around[around.length - 1]));
        return output.startsWith("{") ? withoutJsonEscapes(found) : found;
    }

    private static int commonStart(String one, String other) {
        int mismatch = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        return mismatch < 0 ? one.length() : mismatch;
    }

    private static int commonEnd(String one, String other) {
        return commonStart(
                new StringBuilder(one).reverse().toString(),
                new StringBuilder(other).reverse().toString());
    }

    private static String withoutJsonEscapes(String text) {
        try {
            return JsonMapper.shared().readValue('"' + text + '"', String.class);
        } catch (JacksonException notJson) {
            return text;
        }
    }

    /** Returns the event without its exception, and with another message or another exception's text if one is given. */
    private ILoggingEvent copy(@Nullable String message, @Nullable String thrown) {
        LoggingEvent copy = new LoggingEvent();
        copy.setLoggerContext(logback);
        copy.setLoggerContextRemoteView(event.getLoggerContextVO());
        copy.setLoggerName(event.getLoggerName());
        copy.setLevel(event.getLevel());
        copy.setInstant(event.getInstant());
        copy.setSequenceNumber(event.getSequenceNumber());
        copy.setThreadName(event.getThreadName());
        copy.setMDCPropertyMap(event.getMDCPropertyMap());
        copy.setKeyValuePairs(event.getKeyValuePairs());
        copy.setCallerData(event.hasCallerData() ? event.getCallerData() : new StackTraceElement[0]);
        Optional.ofNullable(event.getMarkerList()).ifPresent(markers -> markers.forEach(copy::addMarker));
        copy.setMessage(message == null ? event.getMessage() : message);
        copy.setArgumentArray(message == null ? event.getArgumentArray() : null);
        if (thrown != null) {
            copy.setThrowableProxy(new ThrowableProxy(new Text(thrown)));
        }
        return copy;
    }

    private static final class Text extends RuntimeException {
        Text(String message) {
            super(message, null, false, false);
        }
    }
}
