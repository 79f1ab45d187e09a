package dev.partita.jakarta.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.SimpleJob;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.util.unit.DataSize;

class JobRegistrarTest {

    private static final String JOB = """
            <job id='nightly' xmlns='https://jakarta.ee/xml/ns/jakartaee' version='2.0'>
              <step id='prepare' next='load'><batchlet ref='b'/></step>
              <step id='load'><batchlet ref='b'/><partition><plan/></partition></step>
            </job>
            """;

    private final DefaultListableBeanFactory beans = new DefaultListableBeanFactory();

    @TempDir
    Path folder;

    @Test
    void workersAreOfferedOnlyThePartitionedSteps() throws IOException {
        register("a.xml");

        assertThat(beans.getBeanNamesForType(Job.class)).hasSize(1);
        assertThat(beans.getBeanNamesForType(Step.class)).containsExactly("nightly.load");
    }

    @Test
    void twoFilesWithOneIdAreRefused() {
        assertThatThrownBy(() -> register("a.xml", "b.xml"))
                .hasMessageContainingAll("a.xml", "b.xml", "the id 'nightly'");
    }

    @Test
    void theNameOfAnotherJobIsRefusedAsAnId() throws IOException {
        register("a.xml");
        beans.registerSingleton("other", new SimpleJob("nightly"));

        assertThatThrownBy(beans.getBean(SmartInitializingSingleton.class)::afterSingletonsInstantiated)
                .hasMessageContaining("also the name of the Job bean 'other'");
    }

    private void register(String... files) throws IOException {
        for (String file : files) {
            Files.writeString(folder.resolve(file), JOB);
        }
        new JobRegistrar(new JakartaBatchProperties(
                        List.of(folder.toUri() + "*.xml"), List.of(), DataSize.ofMegabytes(1), null, false))
                .postProcessBeanFactory(beans);
    }
}
