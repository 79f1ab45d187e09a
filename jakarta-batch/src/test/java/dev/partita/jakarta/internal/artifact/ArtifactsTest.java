package dev.partita.jakarta.internal.artifact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.jakarta.internal.xml.BatchXml;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import dev.partita.jakarta.internal.xml.Xml;
import jakarta.batch.api.AbstractBatchlet;
import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.Batchlet;
import jakarta.batch.runtime.context.JobContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Lazy;

class ArtifactsTest {

    private static final JobContext JOB = (JobContext) Proxy.newProxyInstance(
            ArtifactsTest.class.getClassLoader(),
            new Class<?>[] {JobContext.class},
            (proxy, method, arguments) -> "nightly");

    private static final String CLASS = "dev.partita.jakarta.internal.artifact.ArtifactsTest$Sample";

    private final AnnotationConfigApplicationContext beans = new AnnotationConfigApplicationContext(
            ArtifactBeans.class,
            Sample.class,
            Service.class,
            Helper.class,
            SharedService.class,
            ThroughSingleton.class);

    @Lazy
    @Named
    static class Service {}

    @Named
    static class Helper {
        @Inject
        @BatchProperty
        String size;

        @Inject
        JobContext job;
    }

    @Named("named")
    static class Sample extends AbstractBatchlet {
        private final int size;

        @Inject
        @BatchProperty
        String text;

        @Inject
        @BatchProperty
        @SuppressWarnings("UnnecessaryAssignment") // An empty property must leave it alone.
        String empty = "kept";

        @Inject
        Service service;

        @Inject
        Helper helper;

        private JobContext job;

        @Inject
        Sample(@BatchProperty(name = "size") Integer size) {
            this.size = size;
        }

        @Inject
        void setJob(JobContext job) {
            this.job = job;
        }

        @Override
        public String process() {
            return String.join(" ", job.getJobName(), text, empty, Integer.toString(size));
        }
    }

    @Lazy
    static class SharedService {
        @Inject
        Helper helper;
    }

    @Named("throughSingleton")
    static class ThroughSingleton extends AbstractBatchlet {
        @Inject
        SharedService service;

        @Override
        public String process() {
            return service.helper.size;
        }
    }

    @AfterEach
    void close() {
        beans.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"named", "listed", CLASS})
    void eachUseGetsAnArtifactOfItsOwnWithPropertiesContextsAndBeans(String ref) {
        Sample first = (Sample) create(ref, "1", Batchlet.class);
        Sample second = (Sample) create(ref, "2", Batchlet.class);

        assertThat(first.process()).isEqualTo("nightly ${user.home} kept 1");
        assertThat(second.process()).endsWith("2");
        assertThat(first.service).isSameAs(beans.getBean(Service.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"named", "listed"})
    void aBeanOfAnArtifactGetsThatArtifactsPropertiesAndContexts(String ref) {
        Sample first = (Sample) create(ref, "1", Batchlet.class);
        Sample second = (Sample) create(ref, "2", Batchlet.class);

        assertThat(List.of(first.helper.size, second.helper.size)).containsExactly("1", "2");
        assertThat(first.helper.job).isSameAs(JOB);
        assertThatThrownBy(() -> beans.getBean(Helper.class)).hasStackTraceContaining("Inject it nowhere else");
    }

    @Test
    void aLazySingletonNeverKeepsThePropertiesOfTheArtifactThatFirstUsesIt() {
        for (String size : List.of("1", "2")) {
            assertThatThrownBy(() -> create("throughSingleton", size, Batchlet.class))
                    .rootCause()
                    .hasMessageContaining("singleton 'artifactsTest.SharedService'");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            nobody | 1 | line 2: 'ref' is 'nobody', but no bean, batch.xml entry or class has that name
            absent | 1 | its class in batch.xml, com.acme.Absent, is not on the class path
            twice | 1 | batch.xml gives that name to several classes
            java.lang.String | 1 | java.lang.String does not implement jakarta.batch.api.Batchlet
            listed | many | Batch property 'size' is 'many', which is not a valid Integer
            """)
    void aBadReferenceOrPropertyIsNamed(String ref, String size, String error) {
        assertThatThrownBy(() -> create(ref, size, Batchlet.class)).hasMessageContaining(error);
    }

    private <T> T create(String ref, String size, Class<T> role) {
        JobXml job = Xml.job("""
                <step id='s'><batchlet ref='%s'><properties>
                  <property name='size' value='%s'/><property name='text' value='${user.home}'/><property name='empty' value=''/>
                </properties></batchlet></step>
                """.formatted(ref, size));
        BatchXml batchXml = BatchXml.read(List.of(Xml.file("""
                <batch-artifacts xmlns='http://xmlns.jcp.org/xml/ns/javaee'>
                  <ref id='listed' class='%s'/><ref id='absent' class='com.acme.Absent'/><ref id='twice' class='a.A'/><ref id='twice' class='b.B'/>
                </batch-artifacts>
                """.formatted(CLASS))));
        return new Artifacts(beans.getBeanFactory(), batchXml)
                .create(job.refs().get(0), role, new Surroundings(Scope.of(new JobParameters()), JOB, null));
    }
}
