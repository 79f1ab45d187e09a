package dev.partita.system.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.internal.model.PolicyDraft;
import java.beans.PropertyDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The name, the type and the default of each setting. */
class SettingsTest {

    private static final String STEPS = "partita.steps";

    private final List<String> lines = new ArrayList<>();

    @Test
    void everyReleasedSettingIsUnchanged() throws IOException {
        addSettingsFromMetadata();
        addStepSettings();

        ReleasedSignature.check("settings", lines);
    }

    private void addSettingsFromMetadata() throws IOException {
        for (Resource metadata : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            for (JsonNode setting : JsonMapper.shared()
                    .readTree(metadata.getContentAsString(UTF_8))
                    .path("properties")) {
                String name = setting.path("name").asString();
                if (name.matches("(management\\.endpoint\\.)?partita\\..*") && !name.equals(STEPS)) {
                    add(name, setting.path("type").asString(), setting.get("defaultValue"));
                }
            }
        }
    }

    /** The metadata does not describe the values of a map. */
    private void addStepSettings() {
        DirectFieldAccessor defaults = new DirectFieldAccessor(new PolicyDraft());
        for (PropertyDescriptor setting : BeanUtils.getPropertyDescriptors(PolicyDraft.class)) {
            if (setting.getWriteMethod() != null) {
                add(
                        STEPS + ".*." + DataObjectPropertyName.toDashedForm(setting.getName()),
                        setting.getPropertyType().getName(),
                        defaults.getPropertyValue(setting.getName()));
            }
        }
    }

    /** Users write an enum's values. The name of its class may change. */
    private void add(String name, String type, Object fallback) {
        Object[] values = ClassUtils.isPresent(type, null)
                ? ClassUtils.resolveClassName(type, null).getEnumConstants()
                : null;
        lines.add("%s: %s, %s"
                .formatted(
                        name,
                        values == null ? type.replaceAll("([a-z]+\\.)+", "") : "enum",
                        fallback == null ? "no default" : "default " + fallback));
        if (values != null) {
            for (Object value : values) {
                lines.add(name + ": accepts " + value.toString().toLowerCase(Locale.ROOT));
            }
        }
    }
}
