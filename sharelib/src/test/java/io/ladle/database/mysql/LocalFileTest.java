package io.ladle.database.mysql;

import static io.ladle.testing.Rows.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.database.Database;
import io.ladle.database.Dialects;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.Source;
import io.ladle.database.Table;
import io.ladle.row.FailureException;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.Rows;
import io.ladle.testing.TestDatabase;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server can answer any statement by asking for a local file. Here a relay in front of MariaDB does. */
class LocalFileTest {
    private static final String SECRET = "the-files-content";
    private static final int QUERY = 3;
    private static final int FILE_REQUEST = 0xfb;

    @TempDir
    Path directory;

    private final TestDatabase real = MariaDbServer.shared().newDatabase();
    private final StringBuffer received = new StringBuffer();

    @ParameterizedTest
    @CsvSource({
        "mariadb, SELECT `v`",
        "mariadb, LOAD DATA",
        "mariadb, SHOW WARNINGS",
        "mysql, SELECT `v`",
        "mysql, LOAD DATA",
        "mysql, SHOW WARNINGS"
    })
    void noStatementLetsTheServerHaveAFile(String scheme, String trigger) throws IOException {
        real.execute("CREATE TABLE t (v INT)");
        Path file = Files.writeString(directory.resolve("private"), SECRET);
        try (ServerSocket relay = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(() -> relay(relay, trigger, file)).start();
            String url = real.url().replace("mariadb", scheme).replaceFirst(":\\d+/", ":" + relay.getLocalPort() + "/")
                    + "?allowLoadLocalInfile=true";

            assertThatThrownBy(() -> loadAndRead(new TestDatabase(url, real.user(), real.password())))
                    .isInstanceOfAny(SQLException.class, IOException.class);
        }

        assertThat(received).contains(trigger).doesNotContain(SECRET);
    }

    @Test
    void aNameThatAsksForAFileIsNeverSent() {
        real.execute("CREATE TABLE t (`LOAD DATA LOCAL INFILE '/private'` INT)");

        assertThatThrownBy(() -> loadAndRead(real))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining("local file");
    }

    private static void loadAndRead(TestDatabase server) throws SQLException, IOException {
        try (Database database = Dialects.open(server.settings())) {
            Table table = database.catalog().table("t");
            Rows.write(table.schema(), List.of(row("1")), database.sink().load(table, table.schema()));
            Source source = database.source();
            Rows.read(
                    table.schema(), source.read(source.query(Selection.of(table), Snapshot.UNSHARED), table.schema()));
        }
    }

    /** Passes packets on until the trigger, then asks for the file, notes the first packet of the answer, and hangs up. */
    private void relay(ServerSocket relay, String trigger, Path file) {
        try (Socket client = relay.accept();
                Socket server = new Socket(
                        InetAddress.getLoopbackAddress(), MariaDbServer.shared().port())) {
            new Thread(() -> copy(server, client)).start();
            DataInputStream in = new DataInputStream(client.getInputStream());
            for (byte[] packet = packet(in);
                    !(packet.length > 4 && packet[4] == QUERY && new String(packet, UTF_8).contains(trigger));
                    packet = packet(in)) {
                server.getOutputStream().write(packet);
            }
            byte[] name = file.toString().getBytes(UTF_8);
            client.getOutputStream()
                    .write(ByteBuffer.allocate(5 + name.length)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putInt(1 << 24 | (1 + name.length))
                            .put((byte) FILE_REQUEST)
                            .put(name)
                            .array());
            packet(in);
        } catch (IOException e) {
            received.append(e);
        }
    }

    private byte[] packet(DataInputStream in) throws IOException {
        int header = in.readInt();
        byte[] body = in.readNBytes(Integer.reverseBytes(header) & 0xffffff);
        received.append(new String(body, ISO_8859_1));
        return ByteBuffer.allocate(4 + body.length).putInt(header).put(body).array();
    }

    private void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            received.append(e);
        }
    }
}
