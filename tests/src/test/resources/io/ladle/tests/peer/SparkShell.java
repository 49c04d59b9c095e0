import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs one statement for each line of its input. It prints each row after a +, then a dot or an error after a !. */
public class SparkShell {
    public static void main(String[] args) throws Exception {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.hadoop.hive.metastore.uris", args[0])
                .config("spark.hadoop.hive.exec.scratchdir", System.getProperty("java.io.tmpdir") + "/scratch")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.shuffle.partitions", "1")
                .config("spark.sql.adaptive.enabled", "false")
                .config("spark.sql.codegen.wholeStage", "false")
                .config("spark.sql.datetime.java8API.enabled", "true")
                .config("spark.sql.filesourceTableRelationCacheSize", "0")
                .config("spark.sql.hive.filesourcePartitionFileCacheSize", "0")
                .enableHiveSupport()
                .getOrCreate();
        spark.sparkContext().setLogLevel("WARN");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
            try {
                for (Row row : spark.sql(sql).collectAsList()) {
                    StringJoiner text = new StringJoiner("|");
                    for (int column = 0; column < row.size(); column++) {
                        Object value = row.get(column);
                        text.add(
                                value == null
                                        ? "NULL"
                                        : value instanceof byte[] bytes
                                                ? HexFormat.of().formatHex(bytes)
                                                : value.toString());
                    }
                    out.println("+" + HexFormat.of().formatHex(text.toString().getBytes(UTF_8)));
                }
                out.println(".");
            } catch (Exception e) {
                out.println("!" + e.toString().replaceAll("\\s+", " "));
            }
        }
        System.exit(0);
    }
}
