package dev.partita.manager.internal.web.api;

import dev.partita.manager.internal.launch.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses a call that has a part which its handler would ignore, and a change whose answer the caller would not take. */
final class RequestGuard implements HandlerInterceptor {

    private static final String SEND_JSON = "Send a body as JSON, with the header 'Content-Type: application/json'";

    static boolean isChange(HttpServletRequest request, Object handler) {
        return isOfApi(handler) && !request.getMethod().matches("GET|HEAD|OPTIONS");
    }

    private static boolean isOfApi(Object handler) {
        return handler instanceof HandlerMethod method
                && method.getBeanType().getPackageName().equals(RequestGuard.class.getPackageName());
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (!isOfApi(handler)) {
            return true;
        }
        HandlerMethod method = (HandlerMethod) handler;
        List<Parameter> parameters = List.of(method.getMethod().getParameters());
        Set<String> known =
                parameters.stream().flatMap(RequestGuard::queryNamesOf).collect(Collectors.toCollection(TreeSet::new));
        if (!isChange(request, handler)) {
            request.getParameterMap().keySet().forEach(name -> requireKnown(name, known));
            return true;
        }
        if (!method.isVoid()) {
            requireJsonAccepted(request);
        }
        if (known.isEmpty()) {
            requireNoQueryAndAnUnreadBody(request);
        } else {
            requireOnly(known, request);
        }
        if (parameters.stream().noneMatch(parameter -> parameter.getType() == InputStream.class)) {
            Bodies.requireNone(request.getInputStream());
        }
        return true;
    }

    private static void requireKnown(String name, Set<String> known) {
        if (!known.contains(name)) {
            throw Refusal.invalid(
                    name.startsWith("{")
                            ? SEND_JSON
                            : "This call has no parameter '%s'. It has: %s"
                                    .formatted(name, known.isEmpty() ? "none" : String.join(", ", known)));
        }
    }

    private static Stream<String> queryNamesOf(Parameter parameter) {
        return parameter.getType().isRecord()
                ? Stream.of(parameter.getType().getRecordComponents()).map(RecordComponent::getName)
                : Stream.of(parameter)
                        .filter(one -> one.isAnnotationPresent(RequestParam.class))
                        .map(Parameter::getName);
    }

    private static boolean takesJson(MediaType type) {
        return (type.isCompatibleWith(MediaType.APPLICATION_JSON)
                        || type.isCompatibleWith(new MediaType("application", "*+json")))
                && (type.getCharset() == null || type.getCharset().equals(StandardCharsets.UTF_8));
    }

    private static void requireJsonAccepted(HttpServletRequest request) {
        try {
            List<MediaType> accepted =
                    MediaType.parseMediaTypes(Collections.list(request.getHeaders(HttpHeaders.ACCEPT)));
            if (accepted.isEmpty() || accepted.stream().anyMatch(RequestGuard::takesJson)) {
                return;
            }
        } catch (InvalidMediaTypeException e) {
            throw Refusal.invalid("The Accept header is not a list of media types");
        }
        throw new ResponseStatusException(
                HttpStatus.NOT_ACCEPTABLE, "The answer is JSON, which the Accept header rules out");
    }

    /** It does not ask for the request's parameters, because that would use up a body that is labelled as a form. */
    private static void requireNoQueryAndAnUnreadBody(HttpServletRequest request) throws IOException {
        if (StringUtils.hasLength(request.getQueryString())) {
            throw Refusal.invalid("This call takes no query parameters");
        }
        boolean hasBody =
                request.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
        if (hasBody && request.getInputStream().isFinished()) {
            throw new ResponseStatusException(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "The body was read as a form. " + SEND_JSON);
        }
    }

    /** The fields of a form count as query parameters. An empty JSON object that is labelled as a form is one such field. */
    private static void requireOnly(Set<String> known, HttpServletRequest request) {
        request.getParameterMap().forEach((name, values) -> {
            if (!name.equals("{}")) {
                requireKnown(name, known);
            }
            // A script's unset variable must not select every partition.
            if (known.contains(name) && values[0].isEmpty()) {
                throw Refusal.invalid("The %s is empty. Give it a value, or leave it out".formatted(name));
            }
            if (values.length > 1) {
                throw Refusal.invalid("The parameter '%s' is given more than once".formatted(name));
            }
        });
    }
}
