package dev.partita.manager.internal.web.api;

import static java.util.Objects.requireNonNullElse;

import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.launch.Secrets;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The route that lists the audit record. */
@RestController
record AuditApi(Secrets secrets) {

    @GetMapping(ApiAutoConfiguration.BASE + "/audit")
    Page<AuditTable.Entry> audit(
            @RequestParam(required = false) @Nullable Long cursor, @RequestParam(defaultValue = "100") int limit) {
        int size = Page.limit(limit);
        return Page.of(
                secrets.auditPage(requireNonNullElse(cursor, Long.MAX_VALUE), size + 1),
                size,
                entry -> Long.toString(entry.id()));
    }
}
