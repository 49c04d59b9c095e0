package io.ladle.testing;

import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Every type, with the values at its edges, that each binary format must carry unchanged. */
public final class TypeMatrix {
    private record Case(String name, ColumnType type, Function<Random, String> any, String... edges) {}

    private static final List<Case> CASES = List.of(
            new Case("bool", ColumnType.of(Kind.BOOLEAN), random -> "" + random.nextBoolean(), "true", "false"),
            new Case("small", ColumnType.of(Kind.SMALLINT), random -> "" + (short) random.nextInt(), "-32768", "32767"),
            new Case(
                    "whole", ColumnType.of(Kind.INTEGER), random -> "" + random.nextInt(), "-2147483648", "2147483647"),
            new Case(
                    "big",
                    ColumnType.of(Kind.BIGINT),
                    random -> "" + random.nextLong(),
                    "" + Long.MIN_VALUE,
                    "" + Long.MAX_VALUE,
                    "0"),
            new Case(
                    "single",
                    ColumnType.of(Kind.FLOAT),
                    random -> "" + random.nextFloat(),
                    "NaN",
                    "-Infinity",
                    "-0.0",
                    "1.4E-45",
                    "0.1"),
            new Case(
                    "twice",
                    ColumnType.of(Kind.DOUBLE),
                    random -> "" + random.nextGaussian(),
                    "NaN",
                    "Infinity",
                    "-0.0",
                    "4.9E-324"),
            new Case("tiny", ColumnType.decimal(2, 2), random -> decimal(random, 6, 2), "-0.99", "0.99", "0.00"),
            new Case(
                    "money",
                    ColumnType.decimal(15, 2),
                    random -> decimal(random, 49, 2),
                    "1.28",
                    "-1.28",
                    "-1.29",
                    "9999999999999.99"),
            new Case(
                    "eighteen",
                    ColumnType.decimal(18, 0),
                    random -> decimal(random, 59, 0),
                    "9".repeat(18),
                    "-" + "9".repeat(18)),
            new Case(
                    "nineteen",
                    ColumnType.decimal(19, 0),
                    random -> decimal(random, 63, 0),
                    "9".repeat(19),
                    "-9223372036854775808",
                    "-1"),
            new Case(
                    "wide",
                    ColumnType.decimal(38, 10),
                    random -> decimal(random, 126, 10),
                    "-" + "9".repeat(28) + ".9999999999",
                    "0.0000000000",
                    "-0.5000000000"),
            new Case("fraction", ColumnType.decimal(38, 38), random -> decimal(random, 126, 38), "0." + "9".repeat(38)),
            new Case(
                    "wider",
                    ColumnType.decimal(60, 5),
                    random -> decimal(random, 190, 5),
                    "9".repeat(55) + ".00001",
                    "NaN"),
            new Case(
                    "unscaled",
                    ColumnType.of(Kind.WIDE_DECIMAL),
                    random -> decimal(random, 90, random.nextInt(30)),
                    "1" + "0".repeat(40),
                    "1.50",
                    "NaN",
                    "-Infinity"),
            new Case(
                    "words",
                    ColumnType.of(Kind.TEXT),
                    random -> "é" + bytes(random),
                    "",
                    "null",
                    "a,b\r\n\"c\"",
                    "日本語 😀",
                    "seven77",
                    "eight888",
                    " padded "),
            new Case("bytes", ColumnType.of(Kind.BINARY), TypeMatrix::bytes, "", "00", "00 00", "ff 0a 2c 80"),
            new Case(
                    "on_day",
                    ColumnType.of(Kind.DATE),
                    TypeMatrix::date,
                    "0001-01-01",
                    "1582-10-10",
                    "1500-03-01",
                    "9999-12-31",
                    "1969-12-31",
                    "12345-01-01",
                    "0044-03-15 BC"),
            new Case(
                    "clock",
                    ColumnType.temporal(Kind.TIME, 6),
                    random -> "12:00:0" + random.nextInt(10),
                    "00:00:00",
                    "23:59:59.999999"),
            new Case(
                    "wall",
                    ColumnType.temporal(Kind.TIMESTAMP, 6),
                    TypeMatrix::timestamp,
                    "2024-03-10 02:30:00.0",
                    "0001-01-01 00:00:00.0",
                    "1582-10-10 12:00:00.5",
                    "1969-12-31 23:59:58.000001",
                    "1899-12-31 23:59:59.999999",
                    "9999-12-31 23:59:59.999999"),
            new Case(
                    "instant",
                    ColumnType.temporal(Kind.ZONED_TIMESTAMP, 6),
                    TypeMatrix::timestamp,
                    "2024-11-03 05:30:00.0",
                    "2024-11-03 06:30:00.0",
                    "1000-01-01 00:00:00.000001"));

    public static final Schema SCHEMA = new Schema(
            CASES.stream().map(each -> Column.of(each.name(), each.type())).toList());

    private TypeMatrix() {}

    /** The edges of each column from the first row down, then NULL, which fills the last row. */
    public static List<List<String>> edges() {
        int longest = CASES.stream().mapToInt(each -> each.edges().length).max().orElseThrow();
        return IntStream.rangeClosed(0, longest)
                .mapToObj(row -> CASES.stream()
                        .map(each -> row < each.edges().length ? each.edges()[row] : null)
                        .toList())
                .toList();
    }

    /** Stretches of repeated, few, distinct and missing values, which take encoders through their modes. */
    public static List<List<String>> random(long seed, int count) {
        Random random = new Random(seed);
        List<List<String>> rows = new ArrayList<>();
        IntStream.range(0, count).forEach(row -> rows.add(new ArrayList<>()));
        for (Case each : CASES) {
            for (int row = 0; row < count; ) {
                int end = Math.min(count, row + 1 + random.nextInt(random.nextBoolean() ? 100 : count));
                double nulls = List.of(0.0, 0.0, 0.3, 1.0).get(random.nextInt(4));
                List<String> few = IntStream.range(0, List.of(0, 0, 1, 3, 300).get(random.nextInt(5)))
                        .mapToObj(index -> each.any().apply(random))
                        .toList();
                for (; row < end; row++) {
                    String value = few.isEmpty() ? each.any().apply(random) : few.get(random.nextInt(few.size()));
                    rows.get(row).add(random.nextDouble() < nulls ? null : value);
                }
            }
        }
        return rows;
    }

    private static String decimal(Random random, int bits, int scale) {
        BigInteger magnitude = new BigInteger(1 + random.nextInt(bits), random);
        return new BigDecimal(random.nextBoolean() ? magnitude : magnitude.negate(), scale).toPlainString();
    }

    private static String bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(20)];
        random.nextBytes(bytes);
        return HexFormat.ofDelimiter(" ").formatHex(bytes);
    }

    private static String date(Random random) {
        return LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000)).toString();
    }

    private static String timestamp(Random random) {
        return date(random) + " 1" + random.nextInt(10) + ":34:56." + random.nextInt(100_000) + "1";
    }
}
