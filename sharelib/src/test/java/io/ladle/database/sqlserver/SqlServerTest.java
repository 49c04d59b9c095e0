package io.ladle.database.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.database.Capability;
import io.ladle.database.Database;
import io.ladle.database.DialectOptions;
import io.ladle.database.DialectSuite;
import io.ladle.database.Dialects;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.TypeCase;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a real server if LADLE_TEST_SQLSERVER_URL is set, whose login needs VIEW SERVER STATE; else on H2. */
class SqlServerTest extends DialectSuite {
    @TempDir
    static Path directory;

    private final boolean real = external("SQLSERVER").isPresent();

    @Override
    protected TestDatabase start() {
        return external("SQLSERVER").orElseGet(() -> SqlServerOnH2.in(directory));
    }

    @Override
    protected Set<Capability> lacks() {
        return real
                ? Set.of(Capability.SHARED_SNAPSHOT)
                : Set.of(
                        Capability.SHARED_SNAPSHOT,
                        Capability.VISIBLE_WRITERS,
                        Capability.ESTIMATES,
                        Capability.QUOTES_IN_NAMES);
    }

    @Override
    protected List<TypeCase> typeCases() {
        String anywhere = """
                BIT            | 1                    | boolean       | true
                INT            | -2147483648          | integer       | -2147483648
                BIGINT         | 9223372036854775807  | bigint        | 9223372036854775807
                REAL           | 1.1                  | float         | 1.1
                FLOAT          | 1e-300               | double        | 1.0E-300
                DECIMAL(38,10) | -1.5                 | decimal(38,10) | -1.5000000000
                MONEY          | 922337203685477.5807 | decimal(19,4) | 922337203685477.5807
                NVARCHAR(20)   | N'it''s é😀'         | text(20)      | it's é😀
                VARBINARY(4)   | 0x00ff               | binary(4)     | 00 ff
                DATE           | '1582-10-10'         | date          | 1582-10-10
                TIME(7)        | '12:34:56.1234567'   | time(7)       | 12:34:56.1234567
                DATETIME2(7)   | '2024-03-10T02:30:00.1234567' | timestamp(7) | 2024-03-10 02:30:00.1234567
                """;
        String onSqlServer = """
                TINYINT        | 255                  | smallint      | 255
                VARCHAR(MAX)   | 'a-b'                | text          | a-b
                DATETIME       | '2024-01-02T03:04:05.857' | timestamp(3) | 2024-01-02 03:04:05.857
                SMALLDATETIME  | '2024-01-02T03:04:00' | timestamp(0) | 2024-01-02 03:04:00.0
                DATETIMEOFFSET | '2024-11-03 05:30:00 +00:00' | zoned_timestamp(7) | 2024-11-03 05:30:00.0
                DATETIMEOFFSET | '0001-01-01 00:00:00 +00:00' | zoned_timestamp(7) | 0001-01-01 00:00:00.0
                DATETIME2      | '0001-01-01T00:00:00' | timestamp(7) | 0001-01-01 00:00:00.0
                DATETIME       | '2024-03-10T02:30:00.003' | timestamp(3) | 2024-03-10 02:30:00.003
                SMALLMONEY     | -214748.3648         | decimal(10,4) | -214748.3648
                CHAR(3)        | 'é€a'                | text(3)       | é€a
                NVARCHAR(MAX)  | N'Ж😀'               | text          | Ж😀
                VARBINARY(MAX) | 0x00ff               | binary        | 00 ff
                XML            | '<a>é</a>'           | text          | <a>é</a>
                UNIQUEIDENTIFIER | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' | text(36) | A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11
                """;
        return TypeCase.table(real ? anywhere + onSqlServer : anywhere);
    }

    @Override
    protected boolean canBeKey(TypeCase value) {
        return !value.declared().equals("XML");
    }

    @Test
    void tableHintsFollowTheTable() throws Exception {
        Selection rows = all(numbers(2)).where("n = 1");

        try (Database hinted = Dialects.open(server.settings(DialectOptions.DEFAULT.withTableHints("NOLOCK")))) {
            assertThat(hinted.source().query(rows, Snapshot.UNSHARED)).endsWith("] WITH (NOLOCK) WHERE (n = 1)");
            assertThat(hinted.source().count(rows)).isEqualTo(1);
        }
    }
}
