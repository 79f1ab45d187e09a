package dev.partita.manager.internal.web.api;

import dev.partita.manager.internal.declaration.DeclarationTable;
import dev.partita.manager.internal.launch.Refusal;
import java.time.Instant;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The routes for the rules, calendars and receivers that managers have declared. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE + "/declarations")
record DeclarationsApi(DeclarationTable table) {

    /** @param status that of the manager */
    record Declaration(
            long id, String manager, String status, String subject, Map<String, Object> value, Instant since) {}

    @GetMapping
    Page<Declaration> declarations() {
        return new Page<>(
                table.all().stream()
                        .map(row -> new Declaration(
                                row.id(),
                                row.manager(),
                                row.status(),
                                row.subject(),
                                JsonMapper.shared().readerForMapOf(Object.class).readValue(row.value()),
                                row.since()))
                        .toList(),
                null);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void endDeclaration(@PathVariable long id) {
        Declaration found = declarations().items().stream()
                .filter(declaration -> declaration.id() == id)
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("There is no declaration " + id));
        Auditor.describe(
                "End what manager '%s' declared for %s: %s".formatted(found.manager(), found.subject(), found.value()));
        if (!table.end(id)) {
            throw Refusal.conflict(
                    "Manager '%s' is up. Change its settings, and restart it.".formatted(found.manager()));
        }
    }
}
