package io.ladle.transfer.exporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.row.ErrorCode;
import io.ladle.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as spreadsheets save them where the comma is a decimal sign. */
class HeaderDelimiterTest extends ExportFixture {
    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.h2(directory);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id;name;qty\n1;a,b;5\n2;\"c;d\";6",
                "QTY\tName\tID\n5\ta,b\t1\n6\tc;d\t2",
                "id|name|qty\n1|a,b|5\n2|c;d|6",
                "\uFEFF\"id\";\"name\";\"qty\"\r\n1;\"a,b\";5\r\n2;\"c;d\";6\r",
                "Stock, April;;\n\nid;name;qty\n1;a,b;5\n2;\"c;d\";6"
            })
    void aHeaderThatNamesTheColumnsSettlesTheDelimiter(String content) {
        file("stock.csv", content);

        export(Route.STREAM).succeeds();

        assertThat(items()).containsExactly("1|a,b|5", "2|c;d|6");
    }

    @Test
    void aLineInsideAValueSettlesNothing() {
        file("stock.csv", "1,\"x", "id;name;qty", "\",5");

        export(Route.STREAM).succeeds();

        assertThat(items()).containsExactly("1|x\nid;name;qty\n|5");
    }

    @Test
    void aFlagWinsAndAFileWithoutAHeaderStillAsks() {
        file("stock.csv", "id;name;qty", "1;a;5");
        assertThat(export(Route.STREAM, "--input-fields-terminated-by", ",").failsWith(1))
                .contains("seems to have ';'");

        file("stock.csv", "1;a;5");
        assertThat(export(Route.STREAM).failsWith(1)).contains("--input-fields-terminated-by ';'");
    }

    @Test
    void aBadRowIsShownWholeWithItsLine() {
        file("stock.csv", "id;name;qty", "1;\"a", "b\";5", "2;\"c", "d\";many");

        assertThat(export(Route.STAGED).failsWith(ErrorCode.BAD_VALUE)).contains("line 4", "2;\"c\nd\";many");
    }
}
