import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs each argument as a statement, and prints each row of its result with | between the values. */
public class RunSql {
    public static void main(String[] statements) {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            for (String statement : statements) {
                for (Row row : spark.sql(statement).collectAsList()) {
                    System.out.println(row.mkString("|"));
                }
            }
        }
    }
}
