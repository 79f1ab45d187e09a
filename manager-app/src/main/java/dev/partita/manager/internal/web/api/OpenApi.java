package dev.partita.manager.internal.web.api;

import io.swagger.v3.oas.annotations.Hidden;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Serves the API's description. It is a file, so that an application needs no library to make it. */
@RestController
final class OpenApi {
    @Hidden
    @GetMapping(ApiAutoConfiguration.BASE + "/openapi")
    JsonNode description() throws IOException {
        try (InputStream file = new ClassPathResource("openapi.json", OpenApi.class).getInputStream()) {
            ObjectNode description = JsonMapper.shared().readValue(file, ObjectNode.class);
            description
                    .putArray("servers")
                    .addObject()
                    .put(
                            "url",
                            ServletUriComponentsBuilder.fromCurrentServletMapping()
                                    .toUriString());
            return description;
        }
    }
}
