package dev.partita.system.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.support.InProcessCluster;
import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The description that managers serve is a file. {@code -Dopenapi.update} makes it anew from the controllers, and keeps the
 * summaries and descriptions, which are written in the file by hand. It keeps the tags too, after which generated clients name
 * their classes.
 */
class OpenApiFileIT {
    private static final Path FILE =
            Path.of("../manager-app/src/main/resources/dev/partita/manager/internal/web/api/openapi.json");

    @OpenAPIDefinition(
            info = @Info(title = "Partita", version = "1"),
            security = {@SecurityRequirement(name = "basic"), @SecurityRequirement(name = "bearer")})
    @SecurityScheme(name = "basic", type = SecuritySchemeType.HTTP, scheme = "basic")
    @SecurityScheme(name = "bearer", type = SecuritySchemeType.HTTP, scheme = "bearer")
    static class Heading {}

    @Test
    void theFileDescribesTheControllersAsTheyAre() throws IOException {
        try (InProcessCluster cluster = new InProcessCluster(Heading.class).with("partita.transport", "database")) {
            cluster.startManager(
                    "springdoc.api-docs.enabled=true",
                    "springdoc.api-docs.path=/partita/api/v1/generated",
                    "springdoc.paths-to-match=/partita/api/v1/**",
                    "springdoc.default-produces-media-type=application/json",
                    "springdoc.default-flat-param-object=true",
                    "springdoc.writer-with-order-by-keys=true");
            ObjectNode generated = (ObjectNode) cluster.api().get("/generated").expect(200);
            generated.remove("servers");
            // Springdoc numbers methods of the same name in the order in which it happens to find them.
            generated.findParents("operationId").forEach(operation -> ((ObjectNode) operation).remove("operationId"));
            copyProse(JsonMapper.shared().readTree(Files.readString(FILE)), generated);
            if (Boolean.getBoolean("openapi.update")) {
                Files.writeString(FILE, generated.toPrettyString() + "\n");
            }

            assertThat(generated.toPrettyString() + "\n")
                    .as("Run this test with -Dopenapi.update")
                    .isEqualTo(Files.readString(FILE));
            assertThat(generated.path("paths").findParents("responses"))
                    .as("Give each call a summary in the file")
                    .allMatch(operation -> operation.has("summary"));
        }
    }

    private static void copyProse(JsonNode written, JsonNode generated) {
        if (generated instanceof ObjectNode object) {
            object.properties().forEach(field -> copyProse(written.path(field.getKey()), field.getValue()));
            for (String name : List.of("summary", "description")) {
                if (written.path(name).isString()) {
                    object.set(name, written.path(name));
                }
            }
            if (written.has("tags")) {
                object.set("tags", written.path("tags"));
            }
        }
    }
}
