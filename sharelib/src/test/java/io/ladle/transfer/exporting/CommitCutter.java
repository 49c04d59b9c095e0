package io.ladle.transfer.exporting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** A proxy on loopback that cuts the first connection that commits after it has sent some statement. */
final class CommitCutter implements AutoCloseable {
    enum Moment {
        /** The server never hears of the COMMIT. */
        BEFORE,
        /** The server commits, and the client never hears of it. */
        AFTER,
        /** The same, and the server stays out of reach until {@link #mend}. */
        AFTER_FOR_GOOD
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicBoolean cut = new AtomicBoolean();
    private final int serverPort;
    private final Pattern statement;
    private final Moment moment;
    private volatile boolean mended;

    CommitCutter(int serverPort, String statement, Moment moment) throws IOException {
        this.serverPort = serverPort;
        this.statement = Pattern.compile(statement);
        this.moment = moment;
        inBackground(this::accept);
    }

    TestDatabase inFrontOf(TestDatabase database) {
        String url = database.url().replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
        return database.withUrl(url);
    }

    boolean hasCut() {
        return cut.get();
    }

    void mend() {
        mended = true;
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            if (moment == Moment.AFTER_FOR_GOOD && cut.get() && !mended) {
                client.close();
            } else {
                inBackground(() -> relay(client));
            }
        }
    }

    private void relay(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            AtomicBoolean deaf = new AtomicBoolean();
            inBackground(() -> answer(server, client, deaf));
            byte[] buffer = new byte[1 << 16];
            boolean armed = false;
            for (int length; (length = client.getInputStream().read(buffer)) > 0; ) {
                String text = new String(buffer, 0, length, ISO_8859_1);
                if (armed && text.contains("COMMIT\0") && cut.compareAndSet(false, true)) {
                    if (moment == Moment.BEFORE) {
                        return;
                    }
                    deaf.set(true);
                }
                armed |= statement.matcher(text).find();
                server.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private static void answer(Socket server, Socket client, AtomicBoolean deaf) throws IOException {
        try (client) {
            byte[] buffer = new byte[1 << 16];
            for (int length; (length = server.getInputStream().read(buffer)) > 0 && !deaf.get(); ) {
                client.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private interface Pump {
        void run() throws IOException;
    }

    private void inBackground(Pump pump) {
        threads.execute(() -> {
            try {
                pump.run();
            } catch (IOException e) {
                LoggerFactory.getLogger(CommitCutter.class).debug("A socket was closed", e);
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
