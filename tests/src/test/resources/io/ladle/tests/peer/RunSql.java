import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs each argument as a statement, and prints each row of its result with | between the values. With none, it serves. */
public class RunSql {
    public static void main(String[] statements) throws Exception {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            if (statements.length == 0) {
                serve(spark);
            }
            for (String statement : statements) {
                for (Row row : spark.sql(statement).collectAsList()) {
                    System.out.println(row.mkString("|"));
                }
            }
        }
    }

    /** Runs one statement for each line of its input. It prints each row after a +, then a dot or an error after a !. */
    private static void serve(SparkSession spark) throws Exception {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
            try {
                for (Row row : spark.sql(sql).collectAsList()) {
                    out.println("+" + HexFormat.of().formatHex(text(row).getBytes(UTF_8)));
                }
                out.println(".");
            } catch (Exception e) {
                out.println("!" + e.toString().replaceAll("\\s+", " "));
            }
        }
        System.exit(0);
    }

    private static String text(Row row) {
        StringJoiner text = new StringJoiner("|");
        for (int column = 0; column < row.size(); column++) {
            Object value = row.isNullAt(column) ? "NULL" : row.get(column);
            text.add(value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString());
        }
        return text.toString();
    }
}
