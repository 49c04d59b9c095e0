package io.ladle.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/db?user=u&password=s3;cr3t&ssl=true  | jdbc:postgresql://h/db?user=u&password=****&ssl=true
            jdbc:postgresql://h/db?sslpassword=s3cr3t                | jdbc:postgresql://h/db?sslpassword=****
            jdbc:sqlserver://h;username=u;Password=s3&cr3t;database=d | jdbc:sqlserver://h;username=u;Password=****;database=d
            jdbc:sqlserver://h;password={s3;}}cr3t};database=d       | jdbc:sqlserver://h;password=****;database=d
            jdbc:sqlserver://h;accessToken=s3cr3t                    | jdbc:sqlserver://h;accessToken=****
            jdbc:mysql://u:s3cr3t@h:3306/db                          | jdbc:mysql://u:****@h:3306/db
            jdbc:mysql://(host=h,password=s3cr3t)/db                 | jdbc:mysql://(host=h,password=****)/db
            jdbc:oracle:thin:u/s3cr3t@h:1521:sid                     | jdbc:oracle:thin:u/****@h:1521:sid
            jdbc:oracle:thin:u/"s3@cr3t"@//h:1521/service            | jdbc:oracle:thin:u/****@//h:1521/service
            jdbc:db2://h:50000/db:user=u;password=s3cr3t;            | jdbc:db2://h:50000/db:user=u;password=****;
            jdbc:teradata://h/USER=u,PASSWORD=s3cr3t,TMODE=ANSI      | jdbc:teradata://h/USER=u,PASSWORD=****,TMODE=ANSI
            jdbc:postgresql://h/db?password=Hun&ter2                 | jdbc:postgresql://h/db?password=****
            jdbc:postgresql://h/db?password=Hun&ter=2&user=u         | jdbc:postgresql://h/db?password=****&user=u
            jdbc:postgresql://h/db?password=&Hunter2&ssl             | jdbc:postgresql://h/db?password=****&ssl
            jdbc:sqlserver://h;password=Hun;ter=2;                   | jdbc:sqlserver://h;password=****;
            jdbc:teradata://h/PASSWORD=Hun,ter)2,TMODE=ANSI          | jdbc:teradata://h/PASSWORD=****,TMODE=ANSI
            jdbc:mysql://u:Hun/t?er;2@h/db                           | jdbc:mysql://u:****@h/db
            jdbc:oracle:thin:u/Hun@ter2@h:1521:sid                   | jdbc:oracle:thin:u/****@h:1521:sid
            jdbc:postgresql://[::1]:5432/db?user=me@example.org      | jdbc:postgresql://[::1]:5432/db?user=me@example.org
            jdbc:oracle:thin:@//h:1521/service                       | jdbc:oracle:thin:@//h:1521/service
            jdbc:sqlserver://h:1433;user=me@example.org              | jdbc:sqlserver://h:1433;user=me@example.org
            """)
    void aUrlPrintsWithoutItsSecrets(String url, String masked) {
        assertThat(ConnectionSettings.of(url)).hasToString(masked);
    }

    @Test
    void aMessageLosesEverySecretOfTheConnection() {
        ConnectionSettings settings = new ConnectionSettings(
                "jdbc:x://h/db?password=in-the-url", null, Map.of("password", "by-a-flag"), DialectOptions.DEFAULT);

        assertThat(settings.scrub("neither in-the-url nor by-a-flag")).isEqualTo("neither **** nor ****");
    }
}
