package io.ladle.hive;

/**
 * A column or a partition key of a Hive table.
 *
 * @param type in Hive's spelling, such as {@code decimal(12,2)}
 * @param comment empty when there is none
 */
public record HiveColumn(String name, String type, String comment) {
    @Override
    public String toString() {
        return name + " " + type;
    }
}
