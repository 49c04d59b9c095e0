package io.ladle.cli.audit;

import io.ladle.cli.Tools;
import io.ladle.cli.sqoop.LocalText;
import io.ladle.cli.sqoop.OptionsFile;
import io.ladle.row.UsageException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.lang3.StringUtils;

/** The workflows and options files beneath a local directory. */
final class Tree {
    private static final long LARGEST_FILE = 16L << 20;

    private final List<Path> files;
    private final Judge judge;
    private final Set<Path> usedByWorkflows = new HashSet<>();
    private final List<Finding> findings = new ArrayList<>();

    private Tree(List<Path> files, Judge judge) {
        this.files = files;
        this.judge = judge;
    }

    private interface Examination {
        void of(Path file) throws IOException, XMLStreamException;
    }

    static List<Finding> audit(Path root, Judge judge) throws IOException {
        Tree tree;
        try (Stream<Path> all = Files.walk(root)) {
            tree = new Tree(
                    all.filter(file -> Files.isRegularFile(file) && !isHidden(root.relativize(file)))
                            .toList(),
                    judge);
        }
        tree.examine(tree::asWorkflow);
        tree.examine(tree::asOptionsFile);
        tree.findings.sort(Comparator.comparing(Finding::file).thenComparingInt(Finding::line));
        return tree.findings;
    }

    private static boolean isHidden(Path relative) {
        return ("/" + relative).contains("/.");
    }

    private void examine(Examination examination) throws IOException {
        for (Path file : files) {
            try {
                if (Files.size(file) <= LARGEST_FILE) {
                    examination.of(file);
                }
            } catch (XMLStreamException | UsageException | AccessDeniedException e) {
                Finding unreadable =
                        new Finding(file, 1, "", Finding.Verdict.UNKNOWN, List.of("It cannot be read. " + cause(e)));
                if (!findings.contains(unreadable)) {
                    findings.add(unreadable);
                }
            }
        }
    }

    private static String cause(Exception error) {
        return error instanceof AccessDeniedException
                ? "Permission denied."
                : StringUtils.normalizeSpace(error.getMessage());
    }

    private void asWorkflow(Path file) throws IOException, XMLStreamException {
        if (file.toString().endsWith(".xml")
                && LocalText.read(file).replace("\0", "").contains("uri:oozie:sqoop-action")) {
            for (SqoopCall call : Workflows.calls(file)) {
                findings.add(judge.judge(call, typed -> locate(typed, file)));
            }
        }
    }

    /** One with no tool in it completes a command line elsewhere, so the flags tell which tool it is for. */
    private void asOptionsFile(Path file) throws IOException {
        if (usedByWorkflows.contains(file)) {
            return;
        }
        List<String> lines = LocalText.read(file)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        if (lines.stream().noneMatch(line -> line.matches("--?(connect|table|query|export-dir|exec)(=\\S+)?"))) {
            return;
        }
        List<String> words = new ArrayList<>(OptionsFile.read(file));
        if (words.get(0).startsWith("-")) {
            words.add(0, toolFor(words));
        } else if (!Tools.NAMES.contains(words.get(0)) && !words.get(0).startsWith("import")) {
            return;
        }
        findings.add(judge.judge(new SqoopCall(file, 1, words), typed -> locate(typed, file)));
    }

    private static String toolFor(List<String> words) {
        String flags = String.join(" ", words);
        if (flags.matches("(?s).*-(exec|create)[ =].*")) {
            return "job";
        }
        return flags.matches("(?s).*-(export-dir|update-key|staging-table)[ =].*") ? "export" : "import";
    }

    /** A workflow names the file by where it is on the cluster, so this goes by its name: beside it, or unique. */
    private Path locate(String typed, Path workflow) throws FileNotFoundException {
        String name = typed.substring(typed.lastIndexOf('/') + 1);
        List<Path> named = files.stream()
                .filter(file -> file.getFileName().toString().equals(name))
                .toList();
        Path directory = workflow.toAbsolutePath().getParent();
        List<Path> near = named.stream()
                .filter(file -> file.toAbsolutePath().startsWith(directory))
                .toList();
        List<Path> candidates = near.isEmpty() ? named : near;
        if (candidates.size() != 1) {
            throw new FileNotFoundException("The tree has " + candidates.size() + " options files named " + name + ".");
        }
        usedByWorkflows.add(candidates.get(0));
        return candidates.get(0);
    }
}
