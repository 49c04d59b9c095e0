package io.ladle.cli.audit;

import io.ladle.cli.Arguments;
import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import io.ladle.cli.audit.Finding.Verdict;
import io.ladle.cli.flags.ConnectorFlags;
import io.ladle.cli.sqoop.Flag;
import io.ladle.cli.sqoop.GenericOptions;
import io.ladle.cli.sqoop.OptionsFile;
import io.ladle.cli.sqoop.Refusals;
import io.ladle.cli.sqoop.SqoopProperties;
import io.ladle.cli.sqoop.Translation;
import io.ladle.database.DialectOptions;
import io.ladle.database.oracle.OracleOptions;
import io.ladle.row.UsageException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * Classes a call with the rules that a real run would apply to its flags. Values are not looked at, since many are
 * variables.
 *
 * @param site the configuration that the calls would run with
 */
record Judge(Configuration site) {
    Finding judge(SqoopCall call, OptionsFile.Locator optionsFiles) throws IOException {
        String tool = "";
        List<String> words = call.words();
        try {
            words = OptionsFile.expand(words, optionsFiles);
            Arguments arguments = Arguments.of(words);
            tool = arguments.tool();
            List<String> differences = differences(arguments);
            return new Finding(
                    call.file(),
                    call.line(),
                    tool,
                    differences.isEmpty() ? Verdict.SAME : Verdict.DIFFERENT,
                    differences);
        } catch (FileNotFoundException e) {
            return new Finding(
                    call.file(), call.line(), tool, Verdict.UNKNOWN, List.of(String.valueOf(e.getMessage())));
        } catch (UsageException e) {
            boolean hidden = !Refusals.isOne(e) && hasVariableForAFlag(words);
            String reason = hidden ? "A variable stands for the tool or for flags." : e.getMessage();
            return new Finding(
                    call.file(), call.line(), tool, hidden ? Verdict.UNKNOWN : Verdict.REFUSED, List.of(reason));
        }
    }

    private static boolean hasVariableForAFlag(List<String> words) {
        for (int at = 0; at < words.size(); at++) {
            String before = at == 0 ? "" : words.get(at - 1);
            if (words.get(at).startsWith("${") && (before.equals("--") || !before.startsWith("-"))) {
                return true;
            }
        }
        return false;
    }

    private List<String> differences(Arguments arguments) throws IOException {
        Parser parser = new Parser(Tools.create(arguments.tool()));
        List<Flag> flags = parser.read(arguments.flags());
        Translation translation = Translation.of(flags, parser.commandLine().getCommandSpec());
        Configuration conf = new Configuration(site);
        GenericOptions.apply(
                flags.stream()
                        .filter(flag -> flag.name().equals("-D") && flag.text().contains("="))
                        .toList(),
                conf);

        Map<String, String> forOracle = conf.getValByRegex("^oraoop\\.(?!import\\.consistent)");
        new OracleOptions(DialectOptions.DEFAULT.withVendorProperties(forOracle)).refuseWhatIsNotHonoured();

        List<String> differences = new ArrayList<>(translation.notes());
        differences.addAll(SqoopProperties.check(conf));
        differences.addAll(Differences.of(arguments.tool(), flags, conf));
        if (!arguments.tool().equals("job")) {
            ConnectorFlags.parse(arguments.connectorArguments());
        } else if (Flag.isAmong(flags, "--create")
                && !arguments.connectorArguments().isEmpty()) {
            differences.addAll(differences(Arguments.of(arguments.connectorArguments())));
            if (arguments.connectorArguments().contains("--password")) {
                differences.add("A saved job keeps no password. Use --password-file or --password-alias.");
            }
        }
        return differences;
    }
}
