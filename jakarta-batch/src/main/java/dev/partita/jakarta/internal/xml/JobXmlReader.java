package dev.partita.jakarta.internal.xml;

import static java.util.Objects.requireNonNull;

import dev.partita.jakarta.internal.xml.JobXml.BatchletXml;
import dev.partita.jakarta.internal.xml.JobXml.ChunkXml;
import dev.partita.jakarta.internal.xml.JobXml.MapperXml;
import dev.partita.jakarta.internal.xml.JobXml.PartitionXml;
import dev.partita.jakarta.internal.xml.JobXml.PlanProperties;
import dev.partita.jakarta.internal.xml.JobXml.PlanSource;
import dev.partita.jakarta.internal.xml.JobXml.PlanXml;
import dev.partita.jakarta.internal.xml.JobXml.Property;
import dev.partita.jakarta.internal.xml.JobXml.Ref;
import dev.partita.jakarta.internal.xml.JobXml.StepXml;
import dev.partita.jakarta.internal.xml.JobXml.WorkXml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;

/** Reads a job XML file. Each element names what it supports, and everything else is refused. */
public final class JobXmlReader {

    /** Leaves room in Spring Batch's STEP_NAME, of 100 characters, for a dot and a partition's name. */
    private static final int MAX_IDS = 80;

    private static final Pattern ID = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]*");

    private final String jobId;
    private final Set<String> ids = new HashSet<>();

    private JobXmlReader(String jobId) {
        this.jobId = jobId;
    }

    /** Reads the file, or throws an {@link IllegalArgumentException} that names its first fault and the line. */
    public static JobXml read(Resource file) {
        Element job = Element.read(file, "job").allow("id version restartable", "properties listeners step flow");
        return new JobXml(
                id(job),
                job.template("restartable", "true").literalFlag(),
                properties(job),
                listeners(job),
                new JobXmlReader(id(job)).sequence(job),
                job.place());
    }

    /** Follows {@code next} from the first step or flow of a job or flow. */
    private List<StepXml> sequence(Element parent) {
        Map<String, Element> members = new LinkedHashMap<>();
        Map<String, List<StepXml>> unvisited = new HashMap<>();
        for (Element member : parent.children()) {
            if (member.name().equals("step") || member.name().equals("flow")) {
                if (!ids.add(id(member))) {
                    throw member.refusal("repeats the id '%s'".formatted(id(member)));
                }
                members.put(id(member), member);
                unvisited.put(
                        id(member),
                        member.name().equals("step")
                                ? List.of(step(member))
                                : sequence(member.allow("id next", "step flow")));
            }
        }
        Element member = members.values().stream().findFirst().orElseThrow(() -> parent.refusal("needs a <step>"));
        List<StepXml> steps = new ArrayList<>(requireNonNull(unvisited.remove(id(member))));
        while (member.attributes().containsKey("next")) {
            String next = member.template("next").literal();
            List<StepXml> following = unvisited.remove(next);
            if (following == null) {
                throw member.refusal("has next='%s', which %s"
                        .formatted(
                                next,
                                members.containsKey(next)
                                        ? "makes a loop"
                                        : "is not a step or flow of the same <%s>".formatted(parent.name())));
            }
            steps.addAll(following);
            member = requireNonNull(members.get(next));
        }
        return steps;
    }

    private StepXml step(Element step) {
        step.allow("id next start-limit allow-start-if-complete", "properties listeners batchlet chunk partition");
        if (jobId.length() + id(step).length() > MAX_IDS) {
            throw step.refusal("has an id that, with the job's, is longer than %d characters".formatted(MAX_IDS));
        }
        return new StepXml(
                id(step),
                step.template("start-limit", "0").literalNumber(),
                step.template("allow-start-if-complete", "false").literalFlag(),
                properties(step),
                listeners(step),
                work(step),
                step.optional("partition").map(JobXmlReader::partition).orElse(null));
    }

    private static WorkXml work(Element step) {
        Ref batchlet = optionalRef(step, "batchlet");
        if ((batchlet != null) == step.optional("chunk").isPresent()) {
            throw step.refusal("needs either a <batchlet> or a <chunk>");
        }
        if (batchlet != null) {
            return new BatchletXml(batchlet);
        }
        Element chunk =
                step.required("chunk").allow("checkpoint-policy item-count time-limit", "reader processor writer");
        Template policy = chunk.template("checkpoint-policy", "item");
        if (!policy.literal().equals("item")) {
            throw policy.refusal(policy.literal(), "only 'item' is supported");
        }
        return new ChunkXml(
                ref(chunk.required("reader")),
                optionalRef(chunk, "processor"),
                ref(chunk.required("writer")),
                chunk.template("item-count", "10").numberFrom(1),
                chunk.template("time-limit", "0").numberFrom(0));
    }

    private static PartitionXml partition(Element partition) {
        partition.allow("", "mapper plan collector analyzer reducer");
        Ref mapper = optionalRef(partition, "mapper");
        if ((mapper != null) == partition.optional("plan").isPresent()) {
            throw partition.refusal("needs either a <mapper> or a <plan>");
        }
        PlanSource source = mapper != null ? new MapperXml(mapper) : plan(partition.required("plan"));
        return new PartitionXml(
                source,
                optionalRef(partition, "collector"),
                optionalRef(partition, "analyzer"),
                optionalRef(partition, "reducer"));
    }

    private static PlanXml plan(Element plan) {
        plan.allow("partitions threads", "properties");
        return new PlanXml(
                plan.template("partitions", "1").numberFrom(0),
                plan.template("threads", "0").numberFrom(0),
                plan.children().stream()
                        .map(list -> new PlanProperties(
                                list.template("partition").numberFrom(0),
                                propertiesIn(list.allow("partition", "property"))))
                        .toList());
    }

    private static List<Ref> listeners(Element parent) {
        return parent.optional("listeners").stream()
                .flatMap(list -> list.allow("", "listener").children().stream())
                .map(JobXmlReader::ref)
                .toList();
    }

    private static @Nullable Ref optionalRef(Element parent, String child) {
        return parent.optional(child).map(JobXmlReader::ref).orElse(null);
    }

    private static Ref ref(Element artifact) {
        return new Ref(artifact.allow("ref", "properties").template("ref"), properties(artifact));
    }

    private static List<Property> properties(Element parent) {
        return parent.optional("properties")
                .map(list -> propertiesIn(list.allow("", "property")))
                .orElse(List.of());
    }

    private static List<Property> propertiesIn(Element list) {
        return list.children().stream()
                .map(property ->
                        new Property(property.allow("name value", "").template("name"), property.template("value")))
                .toList();
    }

    private static String id(Element element) {
        Template id = element.template("id");
        if (!ID.matcher(id.literal()).matches()) {
            throw id.refusal(
                    id.literal(),
                    "it must start with a letter or '_', and hold only letters, digits, '_', '.' and '-'");
        }
        return id.literal();
    }
}
