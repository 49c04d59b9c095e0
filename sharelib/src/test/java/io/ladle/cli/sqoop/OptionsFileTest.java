package io.ladle.cli.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.row.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsFileTest {
    private static final String FILE = """
            # The tool may be in here too.
            import

              --query
            "SELECT 'a  b' FROM t \\
              # even between the lines of a value
              WHERE $CONDITIONS"
            --fields-terminated-by
            '\\t'
            --null-string
            ''
            --where
            "Dept" = "Boss"
            --boundary-query
            'SELECT 1, 9 WHERE x = 'é''
            --password
            pa#ss
            """;

    @TempDir
    Path scratch;

    private List<String> read(byte[] content) throws IOException {
        return OptionsFile.read(Files.write(scratch.resolve("options"), content));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", " \t\r\n"})
    void commentsQuotesAndContinuationsReadTheSameFromAnyEditor(String lineEnd) throws IOException {
        assertThat(read(("\uFEFF" + FILE.replace("\n", lineEnd)).getBytes(StandardCharsets.UTF_8)))
                .containsExactly(
                        "import",
                        "--query",
                        "SELECT 'a  b' FROM t WHERE $CONDITIONS",
                        "--fields-terminated-by",
                        "\\t",
                        "--null-string",
                        "",
                        "--where",
                        "\"Dept\" = \"Boss\"",
                        "--boundary-query",
                        "SELECT 1, 9 WHERE x = 'é'",
                        "--password",
                        "pa#ss");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--password\n'hunter22\n", "--password\nhunter22\\\n", "--password\nhunter22é\n"})
    void aBadLineIsNumberedAndNotRepeated(String content) {
        assertThatThrownBy(() -> read(content.getBytes(StandardCharsets.ISO_8859_1)))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("Line 2 of")
                .hasMessageNotContaining("hunter22");
    }

    @Test
    void anotherEncodingDoesNoHarmInAComment() throws IOException {
        assertThat(read("# für Jörg\n--verbose".getBytes(StandardCharsets.ISO_8859_1)))
                .containsExactly("--verbose");
    }
}
