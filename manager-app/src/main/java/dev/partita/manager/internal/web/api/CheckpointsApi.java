package dev.partita.manager.internal.web.api;

import dev.partita.manager.internal.control.MissingCheckpoints;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.io.IOException;
import java.io.InputStream;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The routes for a run that waits because checkpoints are missing from a business database. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE + "/runs/{run}/missing-checkpoints")
record CheckpointsApi(MissingCheckpoints checkpoints) {

    /** It leaves out the ledger's count, which the operator is to check and not to copy. */
    record MissingCheckpoint(UUID id, String step, @Nullable Long partition) {}

    record Resumption(@Nullable Long written, @Nullable String reason) {}

    @GetMapping
    Page<MissingCheckpoint> missing(@PathVariable long run) {
        return new Page<>(
                checkpoints.of(run).stream()
                        .map(one -> new MissingCheckpoint(one.id(), one.step(), one.partition()))
                        .toList(),
                null);
    }

    @PostMapping("/{id}/resume")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @RequestBody(
            content = @Content(mediaType = "application/json", schema = @Schema(implementation = Resumption.class)))
    void resumeFromCopy(@PathVariable long run, @PathVariable UUID id, InputStream body) throws IOException {

        Resumption given = Bodies.read(body, Resumption.class, "{\"written\": 20, \"reason\": \"text\"}");
        Auditor.describe("Resume run %d without its checkpoint %s, having counted %d"
                        .formatted(run, id, given.written()))
                .because(given.reason());
        checkpoints.resume(run, id, given.written(), given.reason());
    }
}
