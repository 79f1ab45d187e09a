package dev.partita.system.manual;

import dev.partita.Partita;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/** Adds the compiled snippets to an application, with a job for each of their steps. The thread's class loader has them. */
@Import({SnippetBeans.Snippets.class, SnippetBeans.JobsOfSteps.class})
final class SnippetBeans {

    static Stream<Class<?>> classes() {
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj("snippet%d.Snippet"::formatted)
                .takeWhile(name -> ClassUtils.isPresent(name, null))
                .map(name -> ClassUtils.resolveClassName(name, null));
    }

    static Stream<Method> methods() {
        return classes().flatMap(snippet -> Stream.of(snippet.getDeclaredMethods()));
    }

    /** Returns the methods that define beans of this type. */
    static Stream<Method> defining(Class<?> type) {
        return methods()
                .filter(method ->
                        method.isAnnotationPresent(Bean.class) && type.isAssignableFrom(method.getReturnType()));
    }

    /** Returns the name of the job that runs this Job or Step bean. */
    static String jobOf(Method bean) {
        return bean.getName() + (bean.getReturnType() == Job.class ? "" : "Job");
    }

    static final class Snippets implements ImportSelector {
        @Override
        public String[] selectImports(AnnotationMetadata importer) {
            return classes().map(Class::getName).toArray(String[]::new);
        }
    }

    static final class JobsOfSteps implements ImportBeanDefinitionRegistrar {
        private final BeanFactory beans;

        JobsOfSteps(BeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
            defining(Step.class)
                    .forEach(step -> registry.registerBeanDefinition(
                            jobOf(step), new RootBeanDefinition(Job.class, () -> jobAround(step))));
        }

        private Job jobAround(Method step) {
            boolean isPartitioned = List.of(step.getParameterTypes()).contains(Partita.class);
            return new JobBuilder(jobOf(step), beans.getBean(JobRepository.class))
                    .start(isPartitioned ? beans.getBean(step.getName(), Step.class) : overAllLoans(step.getName()))
                    .build();
        }

        private Step overAllLoans(String workerStep) {
            return beans.getBean(Partita.class)
                    .step(workerStep + "OverAllLoans")
                    .partitioner(workerStep, beans.getBean("loanRanges", Partitioner.class))
                    .build();
        }
    }
}
