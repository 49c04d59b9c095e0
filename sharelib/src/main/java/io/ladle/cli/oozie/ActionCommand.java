package io.ladle.cli.oozie;

import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import io.ladle.row.UsageException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Turns the elements of a {@code <ladle>} action into the command line that they stand for. */
final class ActionCommand {
    private ActionCommand() {}

    /** @param elements the tool, then flags and {@code arg}s; or {@code arg}s alone */
    static List<String> words(List<Element> elements) {
        if (elements.isEmpty()) {
            throw new UsageException("The action names no tool. Add an element such as <import> or <export>.");
        }
        if (elements.get(0).name().equals("arg")) {
            return elements.stream().map(Element::value).toList();
        }
        String tool = elements.get(0).value();
        CommandSpec spec = new Parser(Tools.create(tool)).commandLine().getCommandSpec();
        List<String> words = new ArrayList<>(List.of(tool));
        List<String> args = new ArrayList<>();
        for (Element element : elements.subList(1, elements.size())) {
            if (element.name().equals("arg")) {
                args.add(element.value());
            } else {
                words.addAll(flag(element, spec));
            }
        }
        // An arg may be a bare "--", after which nothing is a flag.
        words.addAll(args);
        return words;
    }

    private static List<String> flag(Element element, CommandSpec spec) {
        String flag = "--" + element.name();
        OptionSpec option = spec.findOption(flag);
        if (option == null || option.arity().max() > 0) {
            return List.of(flag + "=" + element.value());
        }
        return switch (element.value()) {
            case "", "true" -> List.of(flag);
            case "false" -> List.of();
            default -> throw new UsageException("<" + element.name() + "> must be empty, true or false.");
        };
    }
}
