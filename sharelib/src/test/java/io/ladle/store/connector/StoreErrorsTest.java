package io.ladle.store.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.S3Server;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class StoreErrorsTest {
    private final S3Server s3 = S3Server.shared();

    @TempDir
    Path scratch;

    private List<Object> importing;

    @BeforeEach
    void createTable() {
        TestDatabase database = TestDatabase.h2(scratch);
        database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        importing = List.of("import", s3.settings(), database.flags(), "--table", "t", "--target-dir");
    }

    @AfterEach
    void revive() {
        s3.revive();
    }

    @ParameterizedTest
    @CsvSource({
        "500, InternalError, 75",
        "502, BadGateway, 75",
        "503, SlowDown, 75",
        "412, PreconditionFailed, 75",
        "429, TooManyRequests, 75",
        "400, RequestTimeout, 75",
        "400, InvalidArgument, 1",
        "403, AccessDenied, 1",
        "501, NotImplemented, 1"
    })
    void onlyWhatMayPassIsWorthARetry(int status, String code, int exitCode) {
        String target = s3.newBucket() + "/data/t";
        s3.refuseAfter(0, Integer.MAX_VALUE, status, code);

        assertThat(Cli.ladle(importing, target).failsWith(exitCode)).contains(code);
    }

    @Test
    void aKeyThatTheStoreRepeatsIsMasked() {
        String target = s3.newBucket() + "/data/t";
        s3.refuseAfter(0, Integer.MAX_VALUE, 403, "Wrong " + S3Server.SECRET_KEY);

        Cli.Result result = Cli.ladle(importing, target, "--verbose", "--json");

        assertThat(result.failsWith(1)).contains("Wrong ****");
        assertThat(result.out() + result.err()).doesNotContain(S3Server.SECRET_KEY);
    }

    @ParameterizedTest
    @CsvSource({
        "gs://bucket/t, gcs-connector",
        "abfs://container@account.invalid/t, hadoop-azure-3",
        "abfss://container@account.invalid/t, hadoop-azure-3",
        "wasb://container@account.invalid/t, hadoop-azure-3",
        "wasbs://container@account.invalid/t, hadoop-azure-3"
    })
    void aMissingConnectorIsNamedWithWhereItGoes(String target, String jar) {
        Cli.Result result = Cli.ladle(importing, target);

        assertThat(result.failsWith(1)).contains(jar, "LADLE_CLASSPATH", "sharelib");
        assertThat(result.outcome().data()).containsEntry("errorCode", "store-unsupported");
    }

    @Test
    void whereNoConnectorClaimsTheSchemeS3ItMeansS3a() {
        String target = s3.newBucket().replace("s3a:", "s3:") + "/data/t";

        assertThat(Cli.ladle(importing, target).data()).containsEntry("output", target);
    }

    @Test
    void keysInAPathAreNeitherRepeatedNorSaved() {
        String target = "s3a://tester:with/slash@bucket/t";

        assertThat(Cli.ladle(importing, target).failsWith(2))
                .contains("cannot hold keys")
                .doesNotContain("with/");
        assertThat(Cli.ladle("job", "--meta-connect", scratch.resolve("jobs"), "--create", "j", "--", importing, target)
                        .failsWith(2))
                .contains("cannot hold keys");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fs.s3a.bucket.lake.secret.key",
                "fs.s3a.session.token",
                "fs.s3a.encryption.key",
                "fs.s3a.bucket.lake.server-side-encryption.key",
                "fs.s3.awsSecretAccessKey",
                "fs.azure.account.key.lake.dfs.core.windows.net",
                "fs.azure.account.oauth2.client.secret.lake.dfs.core.windows.net",
                "fs.azure.sas.data.lake.blob.core.windows.net",
                "fs.azure.sas.fixed.token.lake.dfs.core.windows.net",
                "fs.gs.auth.service.account.private.key",
                "fs.gs.encryption.key"
            })
    void aSavedJobKeepsAStoresSettingsButNotItsKeys(String name) throws IOException {
        Path jobs = scratch.resolve("jobs");

        Cli.Result created = Cli.ladle(
                        "job",
                        "-D" + name + "=very-secret",
                        "-Dfs.azure.sas.token.provider.type=a.Provider",
                        List.of("--meta-connect", jobs, "--create", "j", "--", importing, "out"))
                .succeeds();

        assertThat(created.err()).contains(name + " is not saved");
        assertThat(Files.readString(jobs.resolve("j/job.json")))
                .contains("fs.s3a.endpoint", "a.Provider")
                .doesNotContain("very-secret", S3Server.SECRET_KEY);
    }
}
