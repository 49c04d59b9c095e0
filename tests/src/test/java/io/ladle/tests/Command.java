package io.ladle.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A finished run of {@code bin/ladle}, with its standard output and error together. */
record Command(int exitCode, String output) {
    static Command ladle(String... args) throws IOException {
        return run(Checkout.find().command().toString(), Map.of(), args);
    }

    static Command run(String program, Map<String, String> environment, String... args) throws IOException {
        List<String> words = new ArrayList<>(List.of(program));
        words.addAll(List.of(args));
        Process process = start(words, environment);
        process.getOutputStream().close();
        return ended(process, "");
    }

    /** Runs a program on a terminal, by util-linux's {@code script}, and answers its one question. */
    static Command onTerminal(List<String> words, Map<String, String> environment, String question, String answer)
            throws IOException {
        String line = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        Process process = start(List.of("env", "SHELL=/bin/sh", "script", "-qec", line, "/dev/null"), environment);
        StringBuilder shown = new StringBuilder();
        while (shown.indexOf(question) < 0) {
            int next = process.getInputStream().read();
            assertThat(next).as("the question, after: %s", shown).isNotNegative();
            shown.append((char) next);
        }
        process.getOutputStream().write((answer + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        return ended(process, shown.toString());
    }

    private static Process start(List<String> words, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static Command ended(Process process, String alreadyRead) throws IOException {
        String output = alreadyRead + new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Command(process.onExit().join().exitValue(), output);
    }

    /** @param name such as {@code INT} */
    static void signal(String name, long pid) throws IOException {
        run("sh", Map.of(), "-c", "kill -s " + name + " " + pid).succeeded();
    }

    /** The output, if the command succeeded. */
    String succeeded() {
        assertThat(exitCode).as(output).isZero();
        return output;
    }

    /** The output, if the command ended with exit code 1. */
    String failed() {
        assertThat(exitCode).as(output).isOne();
        return output;
    }
}
