package io.ladle.database.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.database.jdbc.Session;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.TransientException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a running pg_bulkload. Every value is quoted with backslash as the escape, so no line can be the {@code \.} at
 * which the program would stop reading.
 */
final class BulkloadWriter implements RowWriter {
    static final char NULL = 'N';

    private static final int EXIT_ROWS_LEFT_OUT = 3;
    private static final int MOST_MESSAGES = 3;
    private static final Pattern MESSAGE = Pattern.compile("(?:WARNING: +(?=Parse error)|ERROR: +|FATAL: +)(.*)");
    private static final Pattern PARSE_ERRORS = Pattern.compile("\\s*(\\d+) Rows not loaded due to parse errors\\.");

    private final Process process;
    private final TextEncoder encoder;
    private final Session.Work<Long> count;
    private final Consumer<String> remarks;
    private final CompletableFuture<Said> said;
    private byte[] csv = new byte[0];
    private long sent;

    /** What the program printed. */
    private record Said(List<String> messages, long leftOut) {}

    BulkloadWriter(Process process, TextEncoder encoder, Session.Work<Long> count, Consumer<String> remarks) {
        this.process = process;
        this.encoder = encoder;
        this.count = count;
        this.remarks = remarks;
        this.said =
                CompletableFuture.supplyAsync(() -> listen(process), work -> new Thread(work, "pg_bulkload").start());
    }

    private static Said listen(Process process) {
        Deque<String> messages = new ArrayDeque<>();
        long leftOut = 0;
        for (Iterator<String> lines = process.inputReader(UTF_8).lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            Matcher message = MESSAGE.matcher(line);
            Matcher total = PARSE_ERRORS.matcher(line);
            if (message.find()) {
                if (messages.size() == MOST_MESSAGES) {
                    messages.removeLast();
                }
                messages.add(message.group(1));
            } else if (total.matches()) {
                leftOut = Long.parseLong(total.group(1));
            }
        }
        return new Said(List.copyOf(messages), leftOut);
    }

    @Override
    public void write(RowBatch batch) {
        int length = transcode(encoder.encode(batch));
        try {
            process.getOutputStream().write(csv, 0, length);
        } catch (IOException e) {
            throw failure(e);
        }
        sent += batch.size();
    }

    /** From COPY's text, which is in the encoder's buffer. */
    private int transcode(int length) {
        byte[] text = encoder.out;
        if (csv.length < length * 3L) {
            csv = new byte[Math.multiplyExact(length, 3)];
        }
        int out = 0;
        for (int at = 0; at < length; at++) {
            if (text[at] == '\\' && text[at + 1] == 'N') {
                csv[out++] = NULL;
                at += 2;
            } else {
                csv[out++] = '"';
                for (; text[at] != '\t' && text[at] != '\n'; at++) {
                    byte next = text[at] == '\\' ? unescaped(text[++at]) : text[at];
                    if (next == '\\' || next == '"') {
                        csv[out++] = '\\';
                    }
                    csv[out++] = next;
                }
                csv[out++] = '"';
            }
            csv[out++] = (byte) (text[at] == '\t' ? ',' : '\n');
        }
        return out;
    }

    private static byte unescaped(byte letter) {
        return letter == 't' ? (byte) '\t' : letter == 'n' ? (byte) '\n' : letter == 'r' ? (byte) '\r' : letter;
    }

    /** The count is the table's. What the program says serves only to tell rows it refused from rows it lost. */
    @Override
    public long finish() throws IOException {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw failure(e);
        }
        int exitCode = process.onExit().join().exitValue();
        if (exitCode != 0 && exitCode != EXIT_ROWS_LEFT_OUT) {
            throw failure(null);
        }
        long loaded;
        try {
            loaded = count.run();
        } catch (SQLException e) {
            throw new IOException(e);
        }
        if (loaded + said.join().leftOut() != sent) {
            throw new FailureException(
                    ErrorCode.COUNT_MISMATCH,
                    "pg_bulkload was sent " + sent + " rows and reports "
                            + said.join().leftOut() + " left out, but its table holds " + loaded
                            + ". The target is unchanged.");
        }
        said.join().messages().forEach(remarks);
        if (loaded < sent) {
            remarks.accept("Its log and those rows are in the directory pg_bulkload of the server's data directory.");
        }
        return loaded;
    }

    private LadleException failure(@Nullable IOException cause) {
        int exitCode = process.onExit().join().exitValue();
        String message = "pg_bulkload ended with exit code " + exitCode + ". "
                + String.join(" ", said.join().messages());
        // 1 is an error in SQL. The others are a lost connection or a signal.
        return exitCode == 1 ? new FailureException(message, cause) : new TransientException(message, cause);
    }

    /** Killing it comes before closing its input, which it would take for the end of the rows. */
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
