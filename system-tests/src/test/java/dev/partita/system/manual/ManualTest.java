package dev.partita.system.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.partita.MapReduceBuilder;
import dev.partita.Partita;
import dev.partita.PartitionedStepBuilder;
import dev.partita.system.manual.Page.Snippet;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the README and the pages under {@code docs} in step with the code, and with each other. */
class ManualTest {

    private final List<Page> pages;
    private final List<Snippet> snippets;

    ManualTest() throws IOException {
        pages = Page.all();
        snippets = pages.stream().flatMap(Page::snippets).toList();
    }

    @Test
    void everySnippetCompiles(@TempDir Path output) throws IOException {
        assertThat(snippets).isNotEmpty();
        assertThat(SnippetCompiler.errors(
                        Stream.concat(snippets.stream(), pages.stream().flatMap(Page::replacedCode))
                                .toList(),
                        output))
                .isEmpty();
    }

    @Test
    void aSnippetThatDoesNotCompileIsReportedWithItsPageAndLine(@TempDir Path output) throws IOException {
        Page page = new Page(Path.of("page.md"), "# Title\n\n```java\nint fine;\nMissing broken;\n```\n");

        assertThat(SnippetCompiler.errors(page.snippets().toList(), output))
                .singleElement()
                .asString()
                .startsWith("page.md:5: ");
    }

    @Test
    void everyMethodOfTheBuildersIsInASnippet() {
        String code = snippets.stream().map(Snippet::code).collect(joining());

        assertThat(Stream.of(Partita.class, PartitionedStepBuilder.class, MapReduceBuilder.class)
                        .flatMap(builder -> Stream.concat(Stream.of(builder), Stream.of(builder.getClasses())))
                        .flatMap(builder -> Stream.of(builder.getDeclaredMethods()))
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(Method::getName)
                        .filter(name -> !code.contains("." + name + "(")))
                .isEmpty();
    }

    @Test
    void everyPublicTypeIsInTheManual() {
        String manual = pages.stream().map(Page::text).collect(joining());

        assertThat(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.partita").stream()
                                .filter(type -> type.isTopLevelClass()
                                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                                .filter(type ->
                                        !type.getName().matches(".*\\.internal\\..*|dev\\.partita\\.system\\..*"))
                                .map(JavaClass::getSimpleName)
                                .filter(name -> !Pattern.compile("\\b" + name + "\\b")
                                        .matcher(manual)
                                        .find()))
                .as("Describe each in the manual, or make it internal")
                .isEmpty();
    }

    @Test
    void everyRelativeLinkLeadsToAFileAndAHeading() {
        assertThat(pages.stream()
                        .flatMap(page -> page.relativeLinks()
                                .filter(link -> !resolves(page, link))
                                .map(link -> page.path() + " -> " + link)))
                .isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() {
        assertThat(Page.read(Page.ROOT.resolve("README.md")).relativeLinks())
                .containsAll(pages.stream()
                        .map(page -> Page.ROOT.relativize(page.path()).toString())
                        .filter(path -> path.startsWith("docs"))
                        .toList());
    }

    private static boolean resolves(Page page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || Page.read(target).hasAnchor(parts[1]));
    }
}
