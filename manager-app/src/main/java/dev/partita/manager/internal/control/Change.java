package dev.partita.manager.internal.control;

import dev.partita.internal.model.Encoding;
import dev.partita.internal.secret.Mask;
import dev.partita.manager.internal.audit.Actor;
import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.util.StringUtils;

/** One change that an operator has asked for, and its entry in the audit record. Closing it stores the outcome. */
public final class Change implements AutoCloseable {

    /** The user under which changes from Java are recorded. */
    private static final String APPLICATION = "application";

    private static final int MAX_REASON = 2_000;

    /** The change of the REST call on this thread, until a service has taken it up. */
    private static final ThreadLocal<@Nullable Change> REQUESTED = new ThreadLocal<>();

    private final AuditTable audit;
    private final long entry;
    private final Actor actor;
    private final Secrets secrets;
    private Mask mask;
    private String action;
    private @Nullable String description;
    private @Nullable Long run;
    private @Nullable String reason;
    private @Nullable String refusal;
    private boolean concealed;
    private boolean settled = true;

    /** Stores the entry at once. If that fails, the change must not be made. */
    private Change(Secrets secrets, String user, String action) {
        this.secrets = secrets;
        this.actor = new Actor(user, true);
        this.audit = secrets.audit();
        this.mask = secrets.usual();
        this.action = mask.text(action);
        this.entry = audit.begin(user, this.action);
    }

    /** Begins the change that a REST call on this thread asks for. */
    public static Change requestedBy(String user, String call, Secrets secrets) {
        Change change = new Change(secrets, user, call);
        REQUESTED.set(change);
        return change;
    }

    /** Makes the change that a REST call has asked for, or else one for the application's own code. */
    static <T> T make(Secrets secrets, String action, Function<Change, T> work) {
        Change requested = REQUESTED.get();
        REQUESTED.remove();
        if (requested != null) {
            return requested.actor.does(() -> work.apply(requested.describe(StringUtils.capitalize(action))));
        }
        try (Change change = new Change(secrets, APPLICATION, action).describe(StringUtils.capitalize(action))) {
            try {
                return change.actor.does(() -> work.apply(change));
            } catch (RuntimeException | Error e) {
                change.failed(e);
                if (e instanceof Refusal refusal) {
                    throw refusal.masked(change.mask);
                }
                throw e;
            }
        }
    }

    static String requireReason(@Nullable String reason) {
        if (reason == null || reason.isBlank() || reason.length() > MAX_REASON || reason.indexOf(0) >= 0) {
            throw Refusal.invalid(
                    "This needs a reason, of up to %d characters, for the audit record".formatted(MAX_REASON));
        }
        return reason;
    }

    public Change describe(String words) {
        description = words;
        return this;
    }

    /** Returns the mask for these parameters of the job, and applies it to the refusal too. */
    public Mask conceal(String job, Map<String, ?> values) {
        mask = mask.plus(secrets.of(job)).plus(values);
        concealed = true;
        return mask;
    }

    public String masked(String text) {
        return mask.text(text);
    }

    /** Adds the values to the description, and refuses any that is a mask. Call {@link #conceal} or {@link #ofRun} first. */
    Change with(JobParameters parameters) {
        if (parameters.isEmpty()) {
            return this;
        }
        Map<String, String> values = parameters.parameters().stream()
                .collect(Collectors.toMap(
                        JobParameter::name, parameter -> parameter.value().toString()));
        mask = mask.plus(values);
        describe(description + " with "
                        + new TreeMap<>(mask.parameters(values))
                                .entrySet().stream()
                                        .map(value -> value.getKey() + "=" + value.getValue())
                                        .collect(Collectors.joining(", ")))
                .saved();
        Secrets.requireUnmasked(mask, values);
        return this;
    }

    public Change ofRun(long id) {
        run = id;
        // A launch knows its secrets, and must not fail at a query once its run has started.
        if (!concealed) {
            mask = mask.plus(secrets.ofRun(id));
            concealed = true;
        }
        return this;
    }

    public Change because(@Nullable String text) {
        reason = StringUtils.hasText(text) ? text : null;
        Optional.ofNullable(reason).flatMap(audit.encoding()::refusalIn).ifPresent(why -> {
            throw Refusal.invalid(why);
        });
        return reason == null ? this : saved();
    }

    /** The call alone does not have what its body said, so that is stored before the change too. */
    private Change saved() {
        audit.update(entry, details(false));
        return this;
    }

    /** Adds the path of what the change has made to its call. */
    public void created(String path) {
        action += " -> " + path;
    }

    public void refused(String why) {
        refusal = masked(why);
    }

    /** After any other failure than a refusal, the change may or may not have been made. */
    public void failed(Throwable failure) {
        if (failure instanceof Refusal) {
            refused(String.valueOf(failure.getMessage()));
        } else {
            Encoding.refusalIn(failure).ifPresentOrElse(this::refused, () -> settled = false);
        }
    }

    @Override
    public void close() {
        REQUESTED.remove();
        audit.update(entry, details(settled));
    }

    private AuditTable.Details details(boolean hasOutcome) {
        return new AuditTable.Details(
                mask.text(action), mask.text(description), run, mask.text(reason), refusal, hasOutcome);
    }
}
