package dev.partita.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Today's commands must have every recorded line of the release's. They are written out for the next release. */
class ReleasedCommandsTest {
    private final SortedSet<String> today = new TreeSet<>();

    @Test
    void everyReleasedCommandAndFlagIsUnchanged() throws IOException {
        var unread = new PrintWriter(new StringWriter());
        addCommand(PartitaCommand.commandLine(new Terminal(unread, unread, false), Map.of()));
        Path written = Files.write(
                Files.createDirectories(Path.of("target", "signatures")).resolve("commands.txt"), today);
        List<String> released = Files.readAllLines(Path.of("src/test/resources/released/commands.txt"));

        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(line -> !today.contains(line)))
                .as("Released, but removed or changed since. Restore each; today's lines are in %s", written)
                .isEmpty();
    }

    private void addCommand(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        String name = spec.qualifiedName();
        // On one line, because a further required argument would break scripts.
        List<String> required = spec.args().stream()
                .filter(ArgSpec::required)
                .map(argument -> namesOf(argument).toList().get(0))
                .sorted()
                .toList();
        today.add(name + " requires " + required);
        for (ArgSpec argument : spec.args()) {
            namesOf(argument).forEach(flag -> today.add(name + " " + flag + ": " + describe(argument)));
        }
        command.getSubcommands().values().forEach(this::addCommand);
    }

    private static Stream<String> namesOf(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? Stream.of(option.names())
                : Stream.of("argument " + ((PositionalParamSpec) argument).index());
    }

    private static String describe(ArgSpec argument) {
        Object fallback = argument.defaultValue() == null ? argument.initialValue() : argument.defaultValue();
        return "%s, takes %s, %s"
                .formatted(
                        argument.type().getSimpleName(),
                        argument.arity(),
                        fallback == null ? "no default" : ("default " + fallback).strip());
    }
}
