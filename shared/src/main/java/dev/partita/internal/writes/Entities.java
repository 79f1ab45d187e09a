package dev.partita.internal.writes;

import jakarta.persistence.EntityManager;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The JPA persistence context of this thread's transaction. Without one, each method does nothing. */
public final class Entities {

    private static final boolean HAS_JPA = ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", null)
            && ClassUtils.isPresent("jakarta.persistence.EntityManager", null);

    private Entities() {}

    public static boolean isManaged(Object item) {
        EntityManager entities = current();
        return entities != null && entityClassOf(item) != null && entities.contains(item);
    }

    /** Loads anew an entity that was managed in a transaction which has rolled back. Returns null if it is gone. */
    public static @Nullable Object reload(Object entity) {
        EntityManager entities = current();
        if (entities == null) {
            return null;
        }
        Object id = entities.getEntityManagerFactory().getPersistenceUnitUtil().getIdentifier(entity);
        return entities.find(entityClassOf(entity), id);
    }

    public static void detach(Object item) {
        if (isManaged(item)) {
            Objects.requireNonNull(current()).detach(item);
        }
    }

    /** Sends the changes that are waiting in memory, and tells whether there is a persistence context. */
    static boolean flush() {
        EntityManager entities = current();
        if (entities != null) {
            entities.flush();
        }
        return entities != null;
    }

    private static @Nullable Class<?> entityClassOf(Object item) {
        Class<?> type = item.getClass();
        while (type != null && !type.isAnnotationPresent(jakarta.persistence.Entity.class)) {
            type = type.getSuperclass();
        }
        return type;
    }

    /** No class of JPA is loaded unless this finds one, so an application may leave JPA out. */
    private static @Nullable EntityManager current() {
        if (!HAS_JPA) {
            return null;
        }
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder
                    && holder.getEntityManager().isJoinedToTransaction()) {
                return holder.getEntityManager();
            }
        }
        return null;
    }
}
