package dev.partita.jakarta.internal.xml;

import dev.partita.jakarta.internal.xml.JobXml.BatchletXml;
import dev.partita.jakarta.internal.xml.JobXml.ChunkXml;
import dev.partita.jakarta.internal.xml.JobXml.ClassesXml;
import dev.partita.jakarta.internal.xml.JobXml.DecisionXml;
import dev.partita.jakarta.internal.xml.JobXml.Exits;
import dev.partita.jakarta.internal.xml.JobXml.FaultsXml;
import dev.partita.jakarta.internal.xml.JobXml.FlowXml;
import dev.partita.jakarta.internal.xml.JobXml.MapperXml;
import dev.partita.jakarta.internal.xml.JobXml.Member;
import dev.partita.jakarta.internal.xml.JobXml.PartitionXml;
import dev.partita.jakarta.internal.xml.JobXml.PlanProperties;
import dev.partita.jakarta.internal.xml.JobXml.PlanSource;
import dev.partita.jakarta.internal.xml.JobXml.PlanXml;
import dev.partita.jakarta.internal.xml.JobXml.Property;
import dev.partita.jakarta.internal.xml.JobXml.Ref;
import dev.partita.jakarta.internal.xml.JobXml.SplitXml;
import dev.partita.jakarta.internal.xml.JobXml.StepXml;
import dev.partita.jakarta.internal.xml.JobXml.Transition;
import dev.partita.jakarta.internal.xml.JobXml.WorkXml;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;

/** Reads a job XML file. Each element names what it may hold, and everything else is refused. */
public final class JobXmlReader {

    /** Leaves room in Spring Batch's STEP_NAME, of 100 characters, for a dot and a partition's name. */
    private static final int MAX_IDS = 80;

    private static final Pattern ID = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]*");

    private static final String NO_LIMIT = "999999999";
    private static final String MEMBERS = "step flow split decision";
    private static final String TRANSITIONS = "next end fail stop";

    private final Element job;
    private final Set<String> ids = new HashSet<>();

    private JobXmlReader(Element job) {
        this.job = job;
    }

    /** Reads the file, or throws an {@link IllegalArgumentException} that names its first fault and the line. */
    public static JobXml read(Resource file) {
        Element job = Element.read(file, "job").allow("id version restartable", "properties listeners " + MEMBERS);
        return new JobXml(
                id(job),
                id(job),
                job.optionalTemplate("restartable", "true").checkedAsFlag(),
                properties(job),
                listeners(job),
                new JobXmlReader(job).members(job),
                job.place());
    }

    private List<Member> members(Element parent) {
        List<Element> elements = parent.all(MEMBERS);
        if (elements.isEmpty()) {
            throw parent.refusal("needs a <step>");
        }
        List<Member> members =
                elements.stream().map(element -> member(element, parent)).toList();
        if (members.get(0) instanceof DecisionXml) {
            throw elements.get(0).refusal("cannot come first, because it decides by the step before it");
        }
        refuseLoop(elements, members);
        return members;
    }

    private Member member(Element element, Element parent) {
        String id = id(element);
        if (!ids.add(id)) {
            throw element.refusal("repeats the id '%s'".formatted(id));
        }
        Exits exits = exits(element, parent);
        return switch (element.name()) {
            case "step" -> step(element, exits);
            case "flow" -> new FlowXml(id, members(element.allow("id next", MEMBERS + " " + TRANSITIONS)), exits);
            case "split" ->
                new SplitXml(
                        id,
                        element.allow("id next", "flow").children().stream()
                                .map(flow -> (FlowXml) member(flow.allow("id", MEMBERS + " end fail stop"), element))
                                .toList(),
                        exits);
            default ->
                new DecisionXml(
                        id,
                        new Ref(
                                element.allow("id ref", "properties " + TRANSITIONS)
                                        .template("ref"),
                                properties(element)),
                        exits);
        };
    }

    private Exits exits(Element member, Element parent) {
        List<Transition> transitions = member.all(TRANSITIONS).stream()
                .map(element -> {
                    Transition.Kind kind =
                            Transition.Kind.valueOf(element.name().toUpperCase(Locale.ROOT));
                    Template target = switch (kind) {
                        case NEXT -> target(element.allow("on to", ""), element.template("to"), parent);
                        case STOP ->
                            target(element.allow("on exit-status restart", ""), element.template("restart", ""), job);
                        case END, FAIL -> element.allow("on exit-status", "").template("to", "");
                    };
                    return new Transition(kind, element.template("on"), target, element.template("exit-status", ""));
                })
                .toList();
        return new Exits(transitions, target(member, member.template("next", ""), parent));
    }

    /** Checks now what would otherwise be found only when the job comes there. */
    private static Template target(Element from, Template target, Element scope) {
        String id = target.constant().orElse("");
        if (!id.isEmpty()
                && scope.all(MEMBERS).stream().noneMatch(member -> id(member).equals(id))) {
            throw from.refusal("has %s='%s', which is not a step, flow, split or decision of the same <%s>"
                    .formatted(target.attribute(), id, scope.name()));
        }
        return target;
    }

    /** Follows {@code next} from the start for as long as there is no other way. */
    private static void refuseLoop(List<Element> elements, List<Member> members) {
        List<String> order = members.stream().map(Member::id).toList();
        Set<Integer> passed = new HashSet<>(Set.of(0));
        for (int at = 0; members.get(at).exits().transitions().isEmpty(); ) {
            int next = order.indexOf(members.get(at).exits().next().constant().orElse(""));
            if (next < 0) {
                return;
            }
            if (!passed.add(next)) {
                throw elements.get(at).refusal("has next='%s', which makes a loop".formatted(order.get(next)));
            }
            at = next;
        }
    }

    private StepXml step(Element step, Exits exits) {
        step.allow(
                "id next start-limit allow-start-if-complete",
                "properties listeners batchlet chunk partition " + TRANSITIONS);
        if (id(job).length() + id(step).length() > MAX_IDS) {
            throw step.refusal("has an id that, with the job's, is longer than %d characters".formatted(MAX_IDS));
        }
        return new StepXml(
                id(step),
                step.optionalTemplate("start-limit", "0").numberFrom(0),
                step.optionalTemplate("allow-start-if-complete", "false").checkedAsFlag(),
                properties(step),
                listeners(step),
                work(step),
                step.optional("partition").map(JobXmlReader::partition).orElse(null),
                exits);
    }

    private static WorkXml work(Element step) {
        Ref batchlet = optionalRef(step, "batchlet");
        if ((batchlet != null) == step.optional("chunk").isPresent()) {
            throw step.refusal("needs either a <batchlet> or a <chunk>");
        }
        if (batchlet != null) {
            return new BatchletXml(batchlet);
        }
        Element chunk = step.required("chunk")
                .allow(
                        "checkpoint-policy item-count time-limit skip-limit retry-limit",
                        "reader processor writer checkpoint-algorithm skippable-exception-classes retryable-exception-classes no-rollback-exception-classes");
        Template policy = chunk.optionalTemplate("checkpoint-policy", "item");
        Ref algorithm = optionalRef(chunk, "checkpoint-algorithm");
        policy.constant().ifPresent(value -> ChunkXml.isCustom(policy, value, algorithm));
        return new ChunkXml(
                ref(chunk.required("reader")),
                optionalRef(chunk, "processor"),
                ref(chunk.required("writer")),
                chunk.optionalTemplate("item-count", "10").numberFrom(1),
                chunk.optionalTemplate("time-limit", "0").numberFrom(0),
                policy,
                algorithm,
                new FaultsXml(
                        classes(chunk, "skippable"),
                        chunk.optionalTemplate("skip-limit", NO_LIMIT).numberFrom(0),
                        classes(chunk, "retryable"),
                        chunk.optionalTemplate("retry-limit", NO_LIMIT).numberFrom(0),
                        classes(chunk, "no-rollback")));
    }

    private static ClassesXml classes(Element chunk, String kind) {
        Function<String, List<Template>> named = rule -> chunk.optional(kind + "-exception-classes").stream()
                .flatMap(list -> list.allow("", "include exclude").all(rule).stream())
                .map(entry -> entry.allow("class", "").template("class"))
                .toList();
        return new ClassesXml(named.apply("include"), named.apply("exclude"));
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
