package dev.partita.system.release;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Turns an OpenAPI description into lines: routes, parameters, bodies, and the fields of each schema. */
public final class RestSignature {

    private final List<String> lines = new ArrayList<>();

    private RestSignature() {}

    public static List<String> of(JsonNode description) {
        RestSignature signature = new RestSignature();
        description
                .path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry(
                        (method, route) -> signature.addRoute(method.toUpperCase(Locale.ROOT) + " " + path, route)));
        description.at("/components/schemas").forEachEntry(signature::addSchema);
        return signature.lines;
    }

    private void addRoute(String name, JsonNode route) {
        // On one line, because a further required parameter would break clients.
        List<String> required = Stream.concat(
                        route.path("parameters").valueStream(), Stream.of(route.path("requestBody")))
                .filter(input -> input.path("required").asBoolean(false))
                .map(input -> input.path("name").asString("body"))
                .sorted()
                .toList();
        lines.add(name + " requires " + required);
        for (JsonNode parameter : route.path("parameters")) {
            String place = parameter.path("in").asString();
            addSchema(name + " " + place + " " + parameter.path("name").asString(), parameter.path("schema"));
        }
        addContent(name + " body", route.path("requestBody"));
        route.path("responses").forEachEntry((status, response) -> {
            if (response.has("content")) {
                addContent(name + " answers " + status, response);
            } else {
                lines.add(name + " answers " + status);
            }
        });
    }

    private void addContent(String name, JsonNode message) {
        message.path("content").forEachEntry((type, content) -> addSchema(name + " " + type, content.path("schema")));
    }

    private void addSchema(String name, JsonNode schema) {
        List<String> traits = new ArrayList<>();
        for (String trait : List.of("$ref", "type", "format", "default", "required", "oneOf")) {
            JsonNode value = schema.path(trait);
            if (!value.isMissingNode()) {
                String text = value.toString().replace("\"", "").replace("#/components/schemas/", "");
                traits.add(Set.of("default", "required").contains(trait) ? trait + " " + text : text);
            }
        }
        lines.add(name + ": " + (traits.isEmpty() ? "any" : String.join(" ", traits)));
        schema.path("enum").forEach(value -> lines.add(name + " may be " + value.asString()));
        schema.path("properties").forEachEntry((field, type) -> addSchema(name + "." + field, type));
        if (schema.has("items")) {
            addSchema(name + "[]", schema.path("items"));
        }
        if (schema.has("additionalProperties")) {
            addSchema(name + ".*", schema.path("additionalProperties"));
        }
    }
}
