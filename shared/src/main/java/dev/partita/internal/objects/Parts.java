package dev.partita.internal.objects;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.util.function.ThrowingSupplier;

/** Finds the objects that an object is made of, such as the delegates of a reader, without their proxies. */
public final class Parts {

    private final Predicate<Object> isPart;
    private final boolean entersScopes;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> found = new ArrayList<>();

    private Parts(Predicate<Object> isPart, boolean entersScopes) {
        this.isPart = isPart;
        this.entersScopes = entersScopes;
    }

    /** Returns the roots, their fields that are parts, those parts' fields, and so on. Scoped beans are created. */
    public static List<Object> of(Collection<?> roots, Predicate<Object> isPart) {
        return new Parts(isPart, true).from(roots);
    }

    /** Like {@link #of}, but leaves out scoped beans and all that is inside them. */
    public static List<Object> outsideScopes(Collection<?> roots, Predicate<Object> isPart) {
        return new Parts(isPart, false).from(roots);
    }

    /** A scoped proxy needs its scope to be active. */
    public static Object targetOf(Advised proxy) {
        ThrowingSupplier<Object> target =
                () -> requireNonNull(proxy.getTargetSource().getTarget());
        return target.get();
    }

    private List<Object> from(Collection<?> roots) {
        roots.forEach(this::visit);
        return found;
    }

    private void visit(@Nullable Object part) {
        if (part == null || !seen.add(part)) {
            return;
        }
        if (part instanceof Advised proxy) {
            if (entersScopes || proxy.getTargetSource().isStatic()) {
                visit(targetOf(proxy));
            }
            return;
        }
        found.add(part);
        for (Object value : Fields.valuesOf(part)) {
            if (isPart.test(value)) {
                visit(value);
            } else if (value instanceof Collection<?> || value instanceof Map<?, ?>) {
                visitElements(value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value);
            }
        }
    }

    /** The first element tells a list of parts from a cache of items, which may be large. */
    private void visitElements(Collection<?> elements) {
        if (elements.getClass().getName().startsWith("java.util.")) {
            try {
                elements.stream()
                        .takeWhile(element -> element != null && isPart.test(element))
                        .toList()
                        .forEach(this::visit);
            } catch (ConcurrentModificationException inUse) {
                // A list of parts does not change while they are used.
            }
        }
    }
}
