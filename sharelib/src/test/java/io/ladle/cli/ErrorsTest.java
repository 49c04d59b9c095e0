package io.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each mistake gets one line that says what to do, and the exit code of its kind. */
class ErrorsTest {
    private static TestDatabase database;

    @TempDir
    Path scratch;

    @BeforeAll
    static void createTable() {
        database = TestDatabase.postgres();
        database.execute("CREATE TABLE employee AS SELECT 1 AS id");
    }

    private Cli.Result importing(Object... flags) {
        return Cli.ladle("import", flags, "--target-dir", scratch.resolve("out"));
    }

    private List<String> withoutPassword() {
        return List.of("--connect", database.url(), "--username", database.user(), "--table", "employee");
    }

    private static String oneLine(Cli.Result result, int exitCode) {
        String message = result.failsWith(exitCode);
        assertThat(result.err()).isEqualTo("ladle: " + message + "\n").hasLineCount(1);
        assertThat(result.out()).isEmpty();
        return message;
    }

    @Test
    void aMisspeltToolOrFlagGetsASuggestion() {
        assertThat(oneLine(Cli.ladle("imprt"), 2)).contains("Did you mean import?");
        assertThat(oneLine(importing("--tabel", "employee", database.flags()), 2))
                .contains("--tabel", "--table");
    }

    @Test
    void aMissingOrMalformedValueIsNamed() {
        assertThat(oneLine(importing("--table", "employee"), 2)).contains("--connect");
        assertThat(oneLine(importing(database.flags()), 2)).contains("--table or --query");
        assertThat(oneLine(importing(withoutPassword(), "-m", "four"), 2)).contains("--num-mappers", "whole number");
        assertThat(oneLine(importing(withoutPassword(), "--run-on", "yarn", "--password", database.password()), 2))
                .contains("HADOOP_CONF_DIR");
    }

    @Test
    void aWrongPasswordIsNotWorthARetryAndIsNotRepeated() {
        assertThat(oneLine(importing(withoutPassword(), "--password", "not-the-password"), 1))
                .contains("password")
                .doesNotContain("not-the-password");
    }

    @Test
    void aStrayWordIsNotRepeatedSinceItMayBePartOfAPassword() {
        assertThat(oneLine(importing(withoutPassword(), "--password", "two", "halves"), 2))
                .doesNotContain("halves");
        assertThat(oneLine(importing(withoutPassword(), "--pasword=hunter22"), 2))
                .doesNotContain("hunter22");
    }

    @Test
    void aServerThatIsDownIsWorthARetry() throws IOException {
        int closedPort;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = socket.getLocalPort();
        }
        String url = "jdbc:postgresql://127.0.0.1:" + closedPort + "/db?user=u&password=in-the-url";

        assertThat(oneLine(importing("--connect", url, "--table", "t"), 75)).doesNotContain("in-the-url");
        assertThat(importing("--connect", url, "--table", "t", "--verbose").err())
                .contains("\tat ")
                .doesNotContain("in-the-url");
    }

    @Test
    void aMissingTableOrColumnGetsASuggestion() {
        assertThat(oneLine(importing(database.flags(), "--table", "employe"), 1))
                .contains("Did you mean", "employee");
        assertThat(oneLine(importing(database.flags(), "--table", "employee", "--columns", "idd"), 1))
                .contains("Did you mean id?");
    }

    @Test
    void aPasswordFileMayEndInALineBreak() throws IOException {
        Path file = Files.writeString(scratch.resolve("password"), database.password() + "\r\n");

        assertThat(importing(withoutPassword(), "--password-file", file).rows()).isOne();
        assertThat(oneLine(importing(withoutPassword(), "--password-file", scratch.resolve("none")), 1))
                .contains("does not exist");
    }

    @Test
    void aPasswordCanComeFromACredentialStore() throws IOException {
        String store = "localjceks://file" + scratch.resolve("passwords.jceks");
        Configuration conf = new Configuration();
        conf.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store);
        CredentialProvider provider =
                CredentialProviderFactory.getProviders(conf).get(0);
        provider.createCredentialEntry("db", database.password().toCharArray());
        provider.flush();
        String setting = "-D" + CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH + "=" + store;

        assertThat(oneLine(importing(setting, withoutPassword(), "--password-alias", "other"), 1))
                .contains("\"other\"");
        assertThat(importing(setting, withoutPassword(), "--password-alias", "db")
                        .rows())
                .isOne();
    }
}
