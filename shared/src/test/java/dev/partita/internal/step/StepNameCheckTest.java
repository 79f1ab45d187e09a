package dev.partita.internal.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.partita.StepRules;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class StepNameCheckTest {

    private final JobRepository repository = new ResourcelessJobRepository();
    private final DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
    private final StandardEnvironment settings = new StandardEnvironment();

    StepNameCheckTest() {
        beans.registerSingleton(
                "job",
                new JobBuilder("job", repository)
                        .start(step("closeLoans"))
                        .next(step("eu.post"))
                        .build());
        beans.registerSingleton("worker", step("load1Worker"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"closeLaons", "closLoans", "closeLoanns", "CloseLoans", "close-loans"})
    void rulesWithATypoStopTheStart(String name) {
        beans.registerSingleton("rules", StepRules.of(name));

        assertThatThrownBy(this::check)
                .hasMessageStartingWith(
                        "The StepRules bean 'rules' is for the step '%s', but this application has only 'closeLoans'.",
                        name);
    }

    @Test
    void aSettingWithATypoStopsTheStart() {
        set("closeLaons");

        assertThatThrownBy(this::check)
                .hasMessageContaining("'closeLaons', but this application has only 'closeLoans'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"closeLoans", "close-loans", "closeloans", "eu.post", "load1Worker"})
    void aSettingMayBeSpeltInAnyWayThatSpringBootAccepts(String name) {
        set(name);

        assertThat(check()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"closeLoan", "closeLoansB", "load2Worker", "loadWorker", "report"})
    void aNameThatMayBeAnotherNodesStepGetsAWarning(String name) {
        set(name);

        assertThat(check())
                .singleElement()
                .asString()
                .contains("is for the step '%s', which is not among this application's".formatted(name));
    }

    private void set(String step) {
        settings.getPropertySources()
                .addFirst(new MapPropertySource("test", Map.of("partita.steps." + step + ".input", "fixed")));
    }

    /** Returns its warnings. */
    private List<String> check() {
        Logger log = (Logger) LoggerFactory.getLogger(StepNameCheck.class);
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        // Other tests in this JVM raise the level of the root logger.
        log.setLevel(Level.WARN);
        log.addAppender(lines);
        try {
            new StepNameCheck(beans, settings).afterSingletonsInstantiated();
        } finally {
            log.detachAppender(lines);
        }
        return lines.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }

    private Step step(String name) {
        return new StepBuilder(name, repository)
                .tasklet((contribution, chunk) -> null)
                .build();
    }
}
