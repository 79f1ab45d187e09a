package dev.partita.jakarta.internal.xml;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An attribute's value, with its substitution expressions. What is substituted is never searched for more of them. */
public final class Template {

    private static final Pattern EXPRESSION =
            Pattern.compile("#\\{(jobParameters|jobProperties|partitionPlan|systemProperties)\\['([^']*)'\\]\\}");
    private static final String DEFAULT = "?:";

    private final String attribute;
    private final String text;
    private final Place place;
    private final List<Function<Scope, String>> parts = new ArrayList<>();
    private String ifEmpty = "";

    private Template(String attribute, String text, Place place) {
        this.attribute = attribute;
        this.text = text;
        this.place = place;
    }

    static Template parse(String attribute, String text, Place place) {
        Template template = new Template(attribute, text, place);
        int from = 0;
        for (int at = text.indexOf("#{"); at >= 0; at = text.indexOf("#{", from)) {
            template.addText(text.substring(from, at));
            from = template.addExpression(at);
        }
        template.addText(text.substring(from));
        return template;
    }

    private void addText(String literal) {
        parts.add(scope -> literal);
    }

    /** Returns where the expression and its default end. */
    private int addExpression(int start) {
        Matcher expression = EXPRESSION.matcher(text).region(start, text.length());
        if (!expression.lookingAt()) {
            throw refusal(
                    text,
                    "an expression must be like #{jobParameters['name']}, or use jobProperties, partitionPlan or systemProperties");
        }
        String operator = expression.group(1);
        String name = expression.group(2);
        boolean hasDefault = text.startsWith(DEFAULT, expression.end());
        int semicolon = text.indexOf(';', expression.end());
        if (hasDefault && semicolon < 0) {
            throw refusal(text, "the default after ?: must end with a semicolon");
        }
        Template fallback = parse(
                attribute, hasDefault ? text.substring(expression.end() + DEFAULT.length(), semicolon) : "", place);
        parts.add(scope -> {
            String value = scope.valueOf(operator, name);
            return value.isEmpty() ? fallback.resolve(scope) : value;
        });
        return hasDefault ? semicolon + 1 : expression.end();
    }

    public String resolve(Scope scope) {
        String value = parts.stream().map(part -> part.apply(scope)).collect(Collectors.joining());
        return value.isEmpty() ? ifEmpty : value;
    }

    Template orIfEmpty(String fallback) {
        ifEmpty = fallback;
        return this;
    }

    String attribute() {
        return attribute;
    }

    public boolean flag(Scope scope) {
        return flag(resolve(scope));
    }

    public int number(Scope scope, int minimum) {
        return number(resolve(scope), minimum);
    }

    /** Returns the text, if it has no expressions. */
    public Optional<String> constant() {
        return parts.size() == 1 ? Optional.of(text) : Optional.empty();
    }

    /** Checks now what would otherwise be found only when the job runs. */
    Template numberFrom(int minimum) {
        constant().ifPresent(value -> number(value, minimum));
        return this;
    }

    String literal() {
        return constant().orElseThrow(() -> refusal(text, "substitution is not supported in this attribute"));
    }

    Template checkedAsFlag() {
        constant().ifPresent(this::flag);
        return this;
    }

    private boolean flag(String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw refusal(value, "it must be true or false");
        }
        return Boolean.parseBoolean(value);
    }

    public IllegalArgumentException refusal(String value, String rule) {
        return place.refusal("'%s' is '%s', but %s".formatted(attribute, value, rule));
    }

    private int number(String value, int minimum) {
        if (!value.strip().matches("[0-9]{1,9}") || Integer.parseInt(value.strip()) < minimum) {
            throw refusal(value, "it must be a whole number from %d to 999999999".formatted(minimum));
        }
        return Integer.parseInt(value.strip());
    }
}
