package dev.partita.manager.internal.web.api;

import static java.util.Objects.requireNonNullElse;

import dev.partita.manager.internal.control.DayService;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The routes for a job's business days. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE + "/jobs/{job}")
record DaysApi(DayService service) {

    record Backfill(
            @Nullable String from,
            @Nullable String to,
            @Nullable Map<String, Object> parameters,
            @Nullable Boolean dryRun) {}

    record PassOver(
            @Nullable String from,
            @Nullable String to,
            @Nullable String reason) {}

    @GetMapping("/days")
    Page<DayService.DayView> days(@PathVariable String job, @RequestParam String from, @RequestParam String to) {
        return Page.whole(service.daysOf(job, DayService.Range.of(from, to)));
    }

    @PostMapping("/backfills")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @RequestBody(content = @Content(mediaType = "application/json", schema = @Schema(implementation = Backfill.class)))
    ResponseEntity<Page<DayService.BackfilledDay>> backfill(@PathVariable String job, InputStream body)
            throws IOException {
        Backfill asked = Bodies.read(
                body, Backfill.class, "{\"from\": \"2027-01-04\", \"to\": \"2027-01-08\", \"parameters\": {}}");
        boolean dryRun = Boolean.TRUE.equals(asked.dryRun());
        List<DayService.BackfilledDay> days = service.backfill(
                job,
                DayService.Range.of(asked.from(), asked.to()),
                requireNonNullElse(asked.parameters(), Map.of()),
                dryRun);
        return ResponseEntity.status(dryRun ? HttpStatus.OK : HttpStatus.ACCEPTED)
                .body(Page.whole(days));
    }

    @PostMapping("/days/pass-over")
    @RequestBody(content = @Content(mediaType = "application/json", schema = @Schema(implementation = PassOver.class)))
    Page<DayService.DayView> passOver(@PathVariable String job, InputStream body) throws IOException {
        PassOver asked = Bodies.read(
                body, PassOver.class, "{\"from\": \"2027-01-04\", \"to\": \"2027-01-04\", \"reason\": \"text\"}");
        return Page.whole(service.passOver(job, DayService.Range.of(asked.from(), asked.to()), asked.reason()));
    }
}
