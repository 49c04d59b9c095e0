package io.ladle.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A finished run of {@code bin/ladle}, with its standard output and error together. */
record Command(int exitCode, String output) {
    static Command ladle(String... args) throws IOException {
        return run(Checkout.find().command().toString(), Map.of(), args);
    }

    static Command run(String program, Map<String, String> environment, String... args) throws IOException {
        List<String> words = new ArrayList<>(List.of(program));
        words.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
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
