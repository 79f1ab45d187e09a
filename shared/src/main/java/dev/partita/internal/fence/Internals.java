package dev.partita.internal.fence;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.util.function.ThrowingConsumer;

/** Reads and replaces what Spring Batch keeps private. Each use is pinned by a test. */
public final class Internals {

    private Internals() {}

    public static <T> T field(Object owner, String name, Class<T> type) {
        return type.cast(requireNonNull(fieldOrNull(owner, name), name));
    }

    static @Nullable Object fieldOrNull(Object owner, String name) {
        return new DirectFieldAccessor(owner).getPropertyValue(name);
    }

    static void setField(Object owner, String name, Object value) {
        new DirectFieldAccessor(owner).setPropertyValue(name, value);
    }

    public static Collection<State> statesOf(Flow flow) {
        if (target(flow) instanceof SimpleFlow lazy) {
            // Until then it says that it has no states.
            ThrowingConsumer.of(SimpleFlow::afterPropertiesSet).accept(lazy);
        }
        return flow.getStates();
    }

    /** Returns the object behind any AOP proxies. A scoped proxy needs its scope to be active. */
    public static Object target(Object bean) {
        try {
            Object target = bean;
            while (target instanceof Advised proxy) {
                target = requireNonNull(proxy.getTargetSource().getTarget());
            }
            return target;
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("Cannot reach the target of " + bean.getClass(), e);
        }
    }
}
