package db.callback;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.flywaydb.core.api.callback.BaseCallback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;

/** An application's callback, in the package where every Flyway looks for one. */
public final class HostCallback extends BaseCallback {

    /** The history tables of the Flyways that have called it. */
    public static final Set<String> CALLERS = ConcurrentHashMap.newKeySet();

    @Override
    public boolean supports(Event event, Context context) {
        return event == Event.AFTER_MIGRATE;
    }

    @Override
    public void handle(Event event, Context context) {
        CALLERS.add(context.getConfiguration().getTable());
    }
}
