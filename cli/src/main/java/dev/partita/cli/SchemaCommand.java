package dev.partita.cli;

import dev.partita.internal.ledger.SchemaScript;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "schema", description = "Print the SQL that creates Partita's tables. It connects to nothing.")
final class SchemaCommand implements Callable<Integer> {
    private final Context context;

    @Option(
            names = "--table-prefix",
            paramLabel = "PREFIX",
            description = "The JobRepository's table prefix. Default: ${DEFAULT-VALUE}")
    String tablePrefix = "BATCH_";

    @Option(names = "--grant", paramLabel = "ROLE", description = "Also give this role what a node needs. Repeatable.")
    List<String> roles = new ArrayList<>();

    SchemaCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        try {
            SchemaScript script = SchemaScript.forPrefix(tablePrefix);
            var sql = new StringBuilder(script.whole());
            roles.forEach(role -> sql.append('\n').append(script.grantsTo(role)));
            context.terminal().print(sql.toString().stripTrailing());
            return ExitStatus.OK;
        } catch (IllegalArgumentException e) {
            context.terminal().note(String.valueOf(e.getMessage()));
            return ExitStatus.USAGE;
        }
    }
}
