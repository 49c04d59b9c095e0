package io.ladle.cli;

import io.ladle.cli.oozie.InitTool;
import io.ladle.cli.sqoop.Refusals;
import io.ladle.row.Names;
import io.ladle.row.UsageException;
import java.util.List;

/** The tools by name. Only the one that is called gets loaded and examined, because start-up time counts. */
public final class Tools {
    /** In the order of the help page. */
    public static final List<String> NAMES = List.of("import", "state", "init", "help");

    private Tools() {}

    public static Tool create(String name) {
        return switch (name) {
            case "import" -> new ImportTool();
            case "state" -> new StateTool();
            case "help", "--help", "-h" -> new HelpTool();
            case "init" -> new InitTool();
            case "import-mainframe" -> throw Refusals.of(name, Refusals.MAINFRAME);
            default ->
                throw new UsageException("There is no tool \"" + name + "\"." + Names.suggestion(name, NAMES)
                        + " \"ladle help\" lists them.");
        };
    }
}
