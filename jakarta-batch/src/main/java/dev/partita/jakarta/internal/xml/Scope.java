package dev.partita.jakarta.internal.xml;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/** What substitution can see at one level of a job: the job, a step or an artifact. */
public final class Scope {

    private final JobParameters parameters;
    private final Function<String, @Nullable Object> plan;
    private final Map<String, String> visible;
    private final Properties own = new Properties();

    private Scope(JobParameters parameters, Function<String, @Nullable Object> plan, Map<String, String> visible) {
        this.parameters = parameters;
        this.plan = plan;
        this.visible = new HashMap<>(visible);
    }

    public static Scope of(JobParameters parameters) {
        return new Scope(parameters, name -> null, Map.of());
    }

    public Scope inPartition(Function<String, @Nullable Object> partitionPlan) {
        return new Scope(parameters, partitionPlan, visible);
    }

    /** Returns the scope of an inner level. Each of its properties sees those before it, and those of outer levels. */
    public Scope declare(List<JobXml.Property> properties) {
        Scope inner = new Scope(parameters, plan, visible);
        for (JobXml.Property property : properties) {
            String name = property.name().resolve(inner);
            String value = property.value().resolve(inner);
            inner.visible.put(name, value);
            inner.own.setProperty(name, value);
        }
        return inner;
    }

    /** Returns the properties that this level declares. */
    public Properties properties() {
        return own;
    }

    String valueOf(String operator, String name) {
        Object value = switch (operator) {
            case "jobParameters" -> {
                var parameter = parameters.getParameter(name);
                yield parameter == null ? null : parameter.value();
            }
            case "jobProperties" -> visible.get(name);
            case "partitionPlan" -> plan.apply(name);
            default -> System.getProperties().getProperty(name);
        };
        return Objects.toString(value, "");
    }
}
