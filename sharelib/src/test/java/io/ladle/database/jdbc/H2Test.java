package io.ladle.database.jdbc;

import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.database.Capability;
import io.ladle.database.ConnectionSettings;
import io.ladle.database.Database;
import io.ladle.database.DialectOptions;
import io.ladle.database.DialectSuite;
import io.ladle.database.Dialects;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.Source;
import io.ladle.database.Splitting;
import io.ladle.database.Table;
import io.ladle.database.TypeCase;
import io.ladle.row.BadValueException;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generic JDBC, on H2. */
class H2Test extends DialectSuite {
    @TempDir
    static Path directory;

    @Override
    protected TestDatabase start() {
        return TestDatabase.h2(directory);
    }

    @Override
    protected Set<Capability> lacks() {
        return Set.of(Capability.SHARED_SNAPSHOT, Capability.VISIBLE_WRITERS, Capability.ESTIMATES);
    }

    @Override
    protected List<TypeCase> typeCases() {
        return TypeCase.table("""
                BOOLEAN           | TRUE                       | boolean       | true
                TINYINT           | -128                       | smallint      | -128
                INTEGER           | 0                          | integer       | 0
                BIGINT            | -9223372036854775808       | bigint        | -9223372036854775808
                REAL              | 1.1                        | float         | 1.1
                DOUBLE PRECISION  | 1e-300                     | double        | 1.0E-300
                DOUBLE PRECISION  | 'NaN'                      | double        | NaN
                NUMERIC(15,2)     | -1.5                       | decimal(15,2) | -1.50
                NUMERIC(40,25)    | 1e-25                      | decimal(40,25) | 0.0000000000000000000000001
                DECFLOAT          | 1.25                       | decimal       | 1.25
                CHAR(3)           | 'abc'                      | text(3)       | abc
                VARCHAR           | 'it''s é😀'                | text          | it's é😀
                CLOB              | 'é'                        | text          | é
                VARBINARY(4)      | X'00ff'                    | binary(4)     | 00 ff
                VARBINARY         | X''                        | binary        |
                BLOB              | X'0a'                      | binary        | 0a
                DATE              | '1582-10-10'               | date          | 1582-10-10
                TIME(9)           | '12:34:56.123456789'       | time(9)       | 12:34:56.123456789
                TIMESTAMP         | '2024-03-10 02:30:00'      | timestamp(6)  | 2024-03-10 02:30:00.0
                TIMESTAMP WITH TIME ZONE | '2024-11-03 05:30:00Z' | zoned_timestamp(6) | 2024-11-03 05:30:00.0
                TIME WITH TIME ZONE | '01:02:03+04'            | text          | 01:02:03+04
                UUID              | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | text | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
                JSON              | JSON '{"a":1}'             | text          | {"a":1}
                ENUM('z', 'a')    | 'a'                        | text          | a
                INTERVAL DAY      | INTERVAL '3' DAY           | text          | INTERVAL '3' DAY
                """);
    }

    @Override
    protected boolean canBeKey(TypeCase value) {
        return !value.declared().equals("JSON");
    }

    @Override
    protected String storedForm(String column) {
        return "CASE WHEN " + column + " IS NOT NULL THEN RAWTOHEX(" + column + ") END";
    }

    @Test
    void computedAndNumberedColumnsAreToldApart() throws Exception {
        Table table = database.catalog().table(create("id INT GENERATED ALWAYS AS IDENTITY, a INT, b INT AS a + 1"));

        assertThat(table.identityColumns()).containsExactly("ID");
        assertThat(table.generatedColumns()).containsExactly("B");
    }

    @Test
    void aTypeWithNoTextIsNamedAndCanBeLeftOut() throws Exception {
        String table = create("id INT, tags INT ARRAY");

        assertThatThrownBy(() -> read(all(table)))
                .isInstanceOf(FailureException.class)
                .hasMessageContainingAll("TAGS", "INTEGER ARRAY", "--columns");
        assertThat(read(all(table).columns(List.of("ID")))).isEmpty();
    }

    @Test
    void aValueThatJdbcHasNoFormForIsRefused() throws Exception {
        String table = create("d DATE");

        assertThatThrownBy(() -> load(table, List.of(row("infinity"))))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("infinity");
    }

    @Test
    void aDatabaseWithNoOffsetClauseIsStillDivided() throws Exception {
        JdbcSyntax refused = new JdbcSyntax("\"", "\"", Lexicon.STANDARD) {
            @Override
            public String rowAfter(long skipped) {
                return "NO SUCH CLAUSE";
            }
        };
        Session session = new Session(database.connection(), server.settings());
        Source source = new GenericSource(session, refused, new JdbcTypes(), database.catalog());
        Selection rows = all(numbers(90));

        assertThat(source.split(rows, Snapshot.UNSHARED, Splitting.into(3)))
                .isEqualTo(database.source().split(rows, Snapshot.UNSHARED, Splitting.into(3)));
        assertThat(source.nthKey(rows, database.catalog().describe(rows).column(0), 91))
                .isEmpty();
    }

    @Test
    void aDriverClassThatNoLongerExistsDoesNoHarm() {
        ConnectionSettings old = new ConnectionSettings(
                server.url(), "org.h2.OldDriver", server.settings().properties(), DialectOptions.DEFAULT);

        try (Database opened = Dialects.open(old)) {
            assertThat(opened.product()).startsWith("H2 2.");
        }
    }

    @Test
    void aWrongPasswordIsNotWorthARetry() {
        assertThatThrownBy(() -> Dialects.open(new TestDatabase(server.url(), "sa", "not-the-one").settings()))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining("Check --username and the password");
    }

    @Test
    void aMissingDriverSaysWhereItsJarGoes() {
        assertThatThrownBy(() -> Dialects.open(ConnectionSettings.of("jdbc:nosuch:db;password=hunter22")))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining("beside ladle.jar")
                .hasMessageNotContaining("hunter22");
        assertThatThrownBy(() -> Dialects.open(ConnectionSettings.of("nosuch:db")))
                .isInstanceOf(UsageException.class);
    }
}
