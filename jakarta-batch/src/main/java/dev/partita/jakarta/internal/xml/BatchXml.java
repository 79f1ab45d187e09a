package dev.partita.jakarta.internal.xml;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.core.io.Resource;

/** The names that {@code META-INF/batch.xml} files give to classes. Several files may use one name. */
public record BatchXml(Map<String, Set<String>> classes) {

    public static BatchXml read(List<Resource> files) {
        Map<String, Set<String>> classes = new HashMap<>();
        for (Resource file : files) {
            for (Element ref :
                    Element.read(file, "batch-artifacts").allow("", "ref").children()) {
                ref.allow("id class", "");
                classes.computeIfAbsent(ref.attribute("id"), id -> new HashSet<>())
                        .add(ref.attribute("class"));
            }
        }
        return new BatchXml(classes);
    }
}
