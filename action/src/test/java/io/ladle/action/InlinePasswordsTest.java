package io.ladle.action;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InlinePasswordsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--password",
                "--password=x",
                "-password",
                "--password x",
                "ladle.password=x",
                "-Dladle.password=x",
                "jdbc:postgresql://db/a?user=u&password=x",
                "jdbc:postgresql://db/a?sslpassword=x",
                "--connect=jdbc:sqlserver://db;user=u; Password = {x}",
                "jdbc:mysql://u:x@db/a",
                "jdbc:mysql://(host=db,password=x)/a",
                "jdbc:oracle:thin:u/x@db:1521:SID",
                "jdbc:h2:mem:a;PASSWORD=x"
            })
    void aPasswordIsFound(String arg) {
        assertThat(InlinePasswords.occurIn(List.of(new Setting("arg", arg)))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--password-file",
                "--password-alias=db",
                "SELECT password FROM users WHERE a IN (1,password=2)",
                "jdbc:postgresql://db:5432/a?user=me@example.com",
                "jdbc:sqlserver://db:1433;user=me@example",
                "jdbc:mysql://db/a?passwordCharacterEncoding=UTF-8",
                "jdbc:oracle:thin:@//db:1521/service",
                "jdbc:oracle:thin:/@wallet"
            })
    void otherArgumentsPass(String arg) {
        assertThat(InlinePasswords.occurIn(List.of(new Setting("arg", arg)))).isFalse();
    }
}
