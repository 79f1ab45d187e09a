package dev.partita.manager.internal.web.console;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Controller;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.context.request.WebRequest;

/** Serves the console's files itself, so that the application's settings for static resources have no effect. */
@Controller
final class Assets {

    private static final List<String> NAMES =
            List.of("console.css", "console.js", "theme.js", "icon.svg", "morph.js", "htmx.min.js");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css;charset=UTF-8", "js", "text/javascript;charset=UTF-8", "svg", "image/svg+xml");

    private final Map<String, byte[]> files = new HashMap<>();

    Assets() throws IOException {
        for (String name : NAMES) {
            files.put(name, new ClassPathResource("assets/" + name, Assets.class).getContentAsByteArray());
        }
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/assets/{name}")
    void asset(@PathVariable String name, WebRequest request, HttpServletResponse response) throws IOException {
        byte[] content = files.get(name);
        if (content == null) {
            response.setStatus(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        response.setHeader("Cache-Control", "no-cache");
        if (!request.checkNotModified(DigestUtils.md5DigestAsHex(content))) {
            response.setContentType(TYPES.get(name.substring(name.lastIndexOf('.') + 1)));
            response.getOutputStream().write(content);
        }
    }
}
