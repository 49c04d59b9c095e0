package io.ladle.tests.bench;

import static io.ladle.tests.bench.Race.USUAL_RATIO;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** From PostgreSQL to files, on the command line. Peers get two workers and a split column. */
record ImportRaces(Venue venue) {
    private static final Shape LINEITEM = Shape.lineitem(3_000_000);
    private static final int SMALL_TABLES = 100;

    List<Race> races() {
        return List.of(
                new Race("text-import", "PostgreSQL to text, 3 million rows", 1.5, this::lineitemToText),
                new Race(
                        "parquet-import",
                        "PostgreSQL to Parquet, 3 million rows",
                        2.5,
                        () -> toFormat("parquet", "--as-parquetfile")),
                new Race(
                        "avro-import",
                        "PostgreSQL to Avro, 3 million rows",
                        USUAL_RATIO,
                        () -> toFormat("avro", "--as-avrodatafile")),
                new Race(
                        "orc-import",
                        "PostgreSQL to ORC, 3 million rows",
                        USUAL_RATIO,
                        () -> toFormat("orc", "--as-orcfile")),
                shape("small-import", "Import of 1,000 rows", Shape.lineitem(1000)),
                new Race("chunk", "The next chunk, 1 million rows of 3", USUAL_RATIO, this::chunk),
                new Race("increment", "An increment, 1 million rows of 3", USUAL_RATIO, this::increment),
                new Race("query", "A query, 1.5 million rows of 3", USUAL_RATIO, this::query),
                new Race("all-tables", "100 tables of 1,000 rows", USUAL_RATIO, this::allTables),
                shape("narrow-import", "Import of 2 columns, 3 million rows", Shape.narrow(3_000_000)),
                shape("long-import", "Import of 2 columns, 30 million rows", Shape.narrow(30_000_000)),
                shape("wide-import", "Import of 500 columns", Shape.wide()),
                shape("prose-import", "Import of long text with quotes and accents", Shape.prose()),
                shape("null-import", "Import of 95% NULLs", Shape.mostlyNull()),
                shape("float-import", "Import of timestamps and floats", Shape.readings()),
                shape("blob-import", "Import of 32 kB blobs", Shape.blobs()),
                shape("skew-import", "Import with one outlying key", Shape.skewed()));
    }

    private Race shape(String name, String title, Shape shape) {
        return new Race(name, title, USUAL_RATIO, () -> field(toText(shape)));
    }

    private List<Entrant> toText(Shape shape) {
        String table = postgres().table(shape);
        String all = "SELECT * FROM " + table;
        int workers = shape.rows() > 1000 ? 2 : 1;
        return List.of(
                Entrant.ladle(ladle("--table", table), postgres().filesHold(out(), all)),
                sqoopDirect(all, "--table", table, "--split-by", shape.splitColumn(), "-m", workers),
                psql(table, workers));
    }

    private Race.Field lineitemToText() throws IOException {
        List<Entrant> entrants = new ArrayList<>(toText(LINEITEM));
        String all = "SELECT * FROM " + LINEITEM.table();
        entrants.add(Entrant.peer(
                "Sqoop", sqoop("--table", LINEITEM.table(), inTwo()), postgres().filesHold(out(), all)));
        entrants.add(spark("csv OPTIONS (ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false)"));
        return field(entrants);
    }

    private Race.Field toFormat(String format, String flag) throws IOException {
        String table = postgres().table(LINEITEM);
        Step check = postgres().filesHold(out(), "SELECT * FROM " + table);
        List<Entrant> entrants =
                new ArrayList<>(List.of(Entrant.ladle(ladle("--table", table, flag), check), spark(format)));
        if (!format.equals("orc")) {
            Step checkSqoops = postgres().filesHold(out(), "SELECT * FROM " + table, "--conventions", "sqoop");
            entrants.add(Entrant.peer("Sqoop", sqoop("--table", table, flag, inTwo()), checkSqoops));
        }
        return field(entrants);
    }

    private Race.Field chunk() {
        String table = postgres().table(LINEITEM);
        String where = "l_orderkey BETWEEN 250001 AND 500000";
        String rows = "SELECT * FROM " + table + " WHERE " + where;
        Step next = ladle(
                "--table",
                table,
                "--check-column",
                "l_orderkey",
                "--start-index",
                250_001,
                "--chunk-size",
                1_000_000,
                "--state",
                state());
        return field(List.of(
                Entrant.ladle(next, postgres().filesHold(out(), rows)),
                sqoopDirect(rows, "--table", table, "--where", where, inTwo())));
    }

    private Race.Field increment() {
        String table = postgres().table(LINEITEM);
        String rows = "SELECT * FROM " + table + " WHERE l_orderkey > 500000";
        List<Object> flags = List.of(
                "--table", table, "--incremental", "append", "--check-column", "l_orderkey", "--last-value", 500_000);
        return field(List.of(
                Entrant.ladle(ladle(flags), postgres().filesHold(out(), rows)), sqoopDirect(rows, flags, inTwo())));
    }

    /** Sqoop's direct mode does not take a query. */
    private Race.Field query() {
        String rows = "SELECT l_orderkey, l_extendedprice * (1 - l_discount) AS net, l_shipdate, l_comment FROM "
                + postgres().table(LINEITEM) + " WHERE l_linestatus = 'F'";
        List<Object> flags = List.of("--query", rows + " AND $CONDITIONS", "--split-by", "l_orderkey");
        Step check = postgres().filesHold(out(), rows);
        return field(List.of(Entrant.ladle(ladle(flags), check), Entrant.peer("Sqoop", sqoop(flags, "-m", 2), check)));
    }

    private Race.Field allTables() {
        String source = postgres().table(Shape.lineitem(1000));
        postgres().database().execute("CREATE SCHEMA many");
        for (int number = 0; number < SMALL_TABLES; number++) {
            postgres().database().execute("CREATE TABLE many.t" + number + " AS SELECT * FROM " + source);
        }
        String rows = "SELECT s.* FROM " + source + " s, generate_series(1, " + SMALL_TABLES + ")";
        List<Object> flags = List.of("import-all-tables", postgres().database().flags(), "--warehouse-dir", out());
        List<String> schema = List.of("--", "--schema", "many");
        return field(List.of(
                Entrant.ladle(venue.ladle(flags, schema), postgres().filesHold(out().resolve("*"), rows)),
                Entrant.peer(
                        "Sqoop --direct",
                        venue.sqoop(flags, "--direct", "-m", 1, schema),
                        postgres().filesHold(out().resolve("*"), rows, "--direct"))));
    }

    private Step ladle(Object... flags) {
        return venue.ladle("import", postgres().database().flags(), "--target-dir", out(), flags);
    }

    private Step sqoop(Object... flags) {
        return venue.sqoop("import", postgres().database().flags(), "--target-dir", out(), flags);
    }

    private Entrant sqoopDirect(String rows, Object... flags) {
        return Entrant.peer(
                "Sqoop --direct", sqoop("--direct", flags), postgres().filesHold(out(), rows, "--direct"));
    }

    private Entrant spark(String format) throws IOException {
        Step work = venue.spark(
                "CREATE TEMPORARY VIEW source USING jdbc OPTIONS (" + postgres().sparkOptions(LINEITEM.table())
                        + ", partitionColumn 'l_orderkey', lowerBound 1, upperBound 750000, numPartitions 2)",
                "INSERT OVERWRITE DIRECTORY '" + out() + "' USING " + format + " SELECT * FROM source");
        return Entrant.peer("Spark", work, postgres().filesHold(out(), "SELECT * FROM " + LINEITEM.table()));
    }

    private Entrant psql(String table, int workers) {
        String middle = "'("
                + postgres()
                        .database()
                        .rows("SELECT pg_relation_size('" + table + "') / 8192 / 2")
                        .get(0) + ",0)'";
        List<String> halves = workers == 1 ? List.of("true") : List.of("ctid < " + middle, "ctid >= " + middle);
        List<String> scripts = IntStream.range(0, workers)
                .mapToObj(half -> "\\copy (SELECT * FROM " + table + " WHERE " + halves.get(half) + ") TO '"
                        + out().resolve("part-" + half) + "' csv")
                .toList();
        Step makeRoom = () -> Files.createDirectories(out());
        return Entrant.ceiling(
                "psql",
                makeRoom.then(postgres().psql(scripts)),
                postgres().filesHold(out(), "SELECT * FROM " + table, "--direct"));
    }

    private Race.Field field(List<Entrant> entrants) {
        return new Race.Field(venue.delete(out(), state()), entrants);
    }

    private static List<Object> inTwo() {
        return List.of("--split-by", "l_orderkey", "-m", 2);
    }

    private Warehouse postgres() {
        return venue.postgres();
    }

    private Path out() {
        return venue.path("out");
    }

    private Path state() {
        return venue.path("state");
    }
}
