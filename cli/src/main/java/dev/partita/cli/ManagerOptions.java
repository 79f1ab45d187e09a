package dev.partita.cli;

import dev.partita.testkit.PartitaClient;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The options of every client command: which manager, and as whom. */
final class ManagerOptions {
    private static final Pattern HTTP_URL = Pattern.compile("https?://[^/@\\s]+(/\\S*)?");

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The manager. Default: PARTITA_URL, else that of the running `partita up`.")
    @Nullable
    String url;

    @Option(names = "--user", paramLabel = "NAME", description = "Default: PARTITA_USER, else that of `partita up`.")
    @Nullable
    String user;

    @Option(
            names = "--password",
            paramLabel = "TEXT",
            description = "Default: PARTITA_PASSWORD, which other users cannot see, else that of `partita up`.")
    @Nullable
    String password;

    @Option(
            names = "--token",
            paramLabel = "TEXT",
            description = "A bearer token, in place of a user. Default: PARTITA_TOKEN.")
    @Nullable
    String token;

    @Option(names = "--json", description = "Print the manager's JSON.")
    boolean json;

    interface Calls {
        int make(PartitaClient client) throws InterruptedException;
    }

    /** Makes the calls, and returns their exit status. */
    int call(Context context, Calls calls) throws InterruptedException {
        Optional<Login> local = Login.ofRunningCluster(context.dataFolder());
        URI base = Optional.ofNullable(url)
                .or(() -> context.variable("PARTITA_URL"))
                .map(ManagerOptions::parse)
                .or(() -> local.map(Login::url))
                .orElseThrow(() -> new IllegalStateException(
                        "No local cluster is running. Start one with `partita up`, or give --url or PARTITA_URL."));
        // The local cluster's password is for the local cluster alone.
        Optional<Login> known = local.filter(login -> login.url().equals(base));
        PartitaClient client = Optional.ofNullable(token)
                .or(() -> context.variable("PARTITA_TOKEN").filter(variable -> user == null))
                .map(bearer -> PartitaClient.withToken(base, bearer.strip()))
                .orElseGet(() -> withPassword(context, base, known));
        try {
            return calls.make(client);
        } catch (UncheckedIOException e) {
            throw new IllegalStateException(e.getMessage() + ". Check that a manager runs at " + base + ".", e);
        }
    }

    /** Prints the manager's answer: as it is with --json, and otherwise in that form. */
    void print(Terminal terminal, JsonNode answer, BiConsumer<JsonNode, Terminal> form) {
        if (json) {
            terminal.json(answer);
        } else {
            form.accept(answer, terminal);
        }
    }

    private PartitaClient withPassword(Context context, URI base, Optional<Login> known) {
        String name = Optional.ofNullable(user)
                .or(() -> context.variable("PARTITA_USER"))
                .or(() -> known.map(Login::user))
                .orElseThrow(() -> new IllegalStateException("No user for " + base + ". Give --user or PARTITA_USER."));
        String secret = Optional.ofNullable(password)
                .or(() -> context.variable("PARTITA_PASSWORD"))
                .or(() -> known.map(Login::password))
                .orElseThrow(() -> new IllegalStateException(
                        "No password for " + base + ". Give --password or PARTITA_PASSWORD."));
        return new PartitaClient(base, name, secret);
    }

    private static URI parse(String url) {
        if (!HTTP_URL.matcher(url).matches()) {
            throw new IllegalStateException(
                    "The manager's URL must look like http://localhost:8080, with no login in it.");
        }
        return URI.create(url.replaceFirst("(/partita)?/*$", ""));
    }
}
