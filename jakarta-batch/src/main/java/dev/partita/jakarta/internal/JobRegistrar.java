package dev.partita.jakarta.internal;

import dev.partita.Partita;
import dev.partita.jakarta.internal.artifact.Artifacts;
import dev.partita.jakarta.internal.run.DataCodec;
import dev.partita.jakarta.internal.run.JobKit;
import dev.partita.jakarta.internal.run.XmlJob;
import dev.partita.jakarta.internal.xml.BatchXml;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.JobXmlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/** Registers a Job bean for each job XML file, and a Step bean for the workers for each of its partitioned steps. */
final class JobRegistrar implements BeanFactoryPostProcessor {

    private static final String PREFIX = "jakartaBatchJob.";

    private final JakartaBatchProperties settings;

    JobRegistrar(JakartaBatchProperties settings) {
        this.settings = settings;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        var resources = new PathMatchingResourcePatternResolver(beans.getBeanClassLoader());
        Map<String, JobXml> jobs = read(find(resources, settings.locations()));
        if (jobs.isEmpty()) {
            return;
        }
        Artifacts artifacts =
                new Artifacts(beans, BatchXml.read(find(resources, List.of("classpath*:META-INF/batch.xml"))));
        for (JobXml xml : jobs.values()) {
            Supplier<XmlJob> job = SingletonSupplier.of(() -> assemble(xml, artifacts, beans));
            register(beans, PREFIX + xml.id(), Job.class, () -> job.get().job());
            xml.steps().stream()
                    .filter(step -> step.partition() != null)
                    .forEach(step -> register(
                            beans,
                            xml.workerStepName(step),
                            Step.class,
                            () -> job.get().workerStep(step)));
        }
        register(
                beans,
                "partitaJakartaBatchNameCheck",
                SmartInitializingSingleton.class,
                () -> () -> refuseNamesakes(jobs, beans));
    }

    private XmlJob assemble(JobXml xml, Artifacts artifacts, ConfigurableListableBeanFactory beans) {
        DataCodec codec = new DataCodec(
                artifacts.packagesOf(xml),
                settings.allowedClasses(),
                settings.maxDataSize(),
                beans.getBeanClassLoader());
        return new XmlJob(
                new JobKit(xml, artifacts, codec),
                beans.getBean(Partita.class),
                beans.getBean(JobRepository.class),
                settings.transactionManager() == null
                        ? beans.getBean(PlatformTransactionManager.class)
                        : beans.getBean(settings.transactionManager(), PlatformTransactionManager.class));
    }

    private static Map<String, JobXml> read(List<Resource> files) {
        Map<String, JobXml> jobs = new LinkedHashMap<>();
        for (Resource file : files) {
            JobXml job = JobXmlReader.read(file);
            JobXml other = jobs.put(job.id(), job);
            if (other != null) {
                throw job.place()
                        .refusal("the id '%s' is also that of the job in %s".formatted(job.id(), other.place()));
            }
        }
        return jobs;
    }

    private static void refuseNamesakes(Map<String, JobXml> jobs, ListableBeanFactory beans) {
        for (String bean : beans.getBeanNamesForType(Job.class, false, false)) {
            JobXml namesake = bean.startsWith(PREFIX)
                    ? null
                    : jobs.get(beans.getBean(bean, Job.class).getName());
            if (namesake != null) {
                throw namesake.place()
                        .refusal("the id '%s' is also the name of the Job bean '%s'".formatted(namesake.id(), bean));
            }
        }
    }

    private static List<Resource> find(PathMatchingResourcePatternResolver resources, List<String> patterns) {
        List<Resource> found = new ArrayList<>();
        for (String pattern : patterns) {
            try {
                found.addAll(List.of(resources.getResources(pattern)));
            } catch (IOException e) {
                throw new UncheckedIOException("Could not search " + pattern, e);
            }
        }
        return found.stream().distinct().toList();
    }

    private static <T> void register(
            ConfigurableListableBeanFactory beans, String name, Class<T> type, Supplier<T> bean) {
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(name, new RootBeanDefinition(type, bean));
    }
}
