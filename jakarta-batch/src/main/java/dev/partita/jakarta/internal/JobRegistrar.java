package dev.partita.jakarta.internal;

import static java.util.Objects.requireNonNull;

import dev.partita.Partita;
import dev.partita.Runs;
import dev.partita.jakarta.internal.artifact.Artifacts;
import dev.partita.jakarta.internal.run.DataCodec;
import dev.partita.jakarta.internal.run.JobKit;
import dev.partita.jakarta.internal.run.RunOperator;
import dev.partita.jakarta.internal.run.XmlJob;
import dev.partita.jakarta.internal.xml.BatchXml;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.JobXmlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
import org.springframework.util.StringUtils;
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
        Map<String, String> files = new HashMap<>();
        Map<String, JobXml> jobs = read(find(resources, settings.locations()), files);
        if (jobs.isEmpty()) {
            return;
        }
        Artifacts artifacts =
                new Artifacts(beans, BatchXml.read(find(resources, List.of("classpath*:META-INF/batch.xml"))));
        Map<String, Supplier<XmlJob>> byFile = new HashMap<>();
        for (JobXml xml : jobs.values()) {
            Supplier<XmlJob> job = SingletonSupplier.of(() -> assemble(xml, artifacts, beans));
            byFile.putIfAbsent(requireNonNull(files.get(xml.name())), job);
            register(beans, PREFIX + xml.name(), Job.class, () -> job.get().job());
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
        if (beans.getBeanNamesForType(Runs.class, false, false).length > 0) {
            registerOperator(byFile, beans);
        }
    }

    private static void registerOperator(Map<String, Supplier<XmlJob>> byFile, ConfigurableListableBeanFactory beans) {
        Supplier<RunOperator.Manager> manager = SingletonSupplier.of(() -> new RunOperator.Manager(
                beans.getBean(Runs.class),
                beans.getBean(JobRepository.class),
                byFile.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, job -> job.getValue().get().kit()))));
        register(
                beans,
                "partitaJakartaOperatorRegistration",
                RunOperator.Registration.class,
                () -> new RunOperator.Registration(manager));
        RootBeanDefinition operator = new RootBeanDefinition(RunOperator.class, () -> new RunOperator(manager));
        // An application's own producer of a JobOperator comes first.
        operator.setFallback(true);
        ((BeanDefinitionRegistry) beans).registerBeanDefinition("partitaJakartaOperator", operator);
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

    /** @param fileNames gets the name of each job's file, without its ending */
    private Map<String, JobXml> read(List<Resource> files, Map<String, String> fileNames) {
        Map<String, JobXml> jobs = new LinkedHashMap<>();
        for (Resource file : files) {
            String fileName = StringUtils.stripFilenameExtension(requireNonNull(file.getFilename()));
            JobXml job = settings.namedByFile() ? JobXmlReader.read(file).named(fileName) : JobXmlReader.read(file);
            fileNames.put(job.name(), fileName);
            JobXml other = jobs.put(job.name(), job);
            if (other != null) {
                throw job.place()
                        .refusal("the id '%s' is also that of the job in %s".formatted(job.name(), other.place()));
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
                        .refusal("the id '%s' is also the name of the Job bean '%s'".formatted(namesake.name(), bean));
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
