package dev.partita.system.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file of the manual. */
record Page(Path path, String text) {

    static final Path ROOT = Path.of("..");

    private static final Pattern JAVA = Pattern.compile("(?ms)^```(java|diff)\n(.*?)^```$");
    private static final Pattern FENCED = Pattern.compile("(?ms)^```.*?^```$");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    /** A block of Java, and the line of the page on which its code starts. */
    record Snippet(Path page, long line, String code) {}

    static Page read(Path path) {
        try {
            return new Page(path, Files.readString(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            Stream<Path> others = Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "SECURITY.md")
                    .map(ROOT::resolve);
            return Stream.concat(others, docs.filter(file -> file.toString().endsWith(".md")))
                    .map(Page::read)
                    .toList();
        }
    }

    /** Returns the blocks of Java, and the new side of each diff. */
    Stream<Snippet> snippets() {
        return JAVA.matcher(text).results().map(block -> snippet(block, "(?m)^-.*|^\\+"));
    }

    /** Returns the old side of each diff. */
    Stream<Snippet> replacedCode() {
        return JAVA.matcher(text).results().filter(Page::isDiff).map(block -> snippet(block, "(?m)^\\+.*|^-"));
    }

    private Snippet snippet(MatchResult block, String otherSide) {
        String code = block.group(2);
        return new Snippet(path, lineAt(block.start(2)), isDiff(block) ? code.replaceAll(otherSide, "") : code);
    }

    private static boolean isDiff(MatchResult block) {
        return block.group(1).equals("diff");
    }

    Stream<String> relativeLinks() {
        return LINK.matcher(prose()).results().map(link -> link.group(1));
    }

    /** Follows GitHub's rule for making an anchor of a heading. */
    boolean hasAnchor(String anchor) {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .anyMatch(anchor::equals);
    }

    private String prose() {
        return FENCED.matcher(text).replaceAll("");
    }

    private long lineAt(int offset) {
        return text.substring(0, offset).lines().count() + 1;
    }
}
