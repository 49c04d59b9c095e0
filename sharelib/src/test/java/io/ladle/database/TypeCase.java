package io.ladle.database;

import java.util.List;

/**
 * One value of one type.
 *
 * @param declared the type as in CREATE TABLE
 * @param literal the value as in INSERT
 * @param type how Ladle describes the column, such as {@code decimal(15,2)}
 * @param text the value in Ladle's text form
 */
public record TypeCase(String declared, String literal, String type, String text) {
    /** One case from each line, with {@code |} between its four parts. */
    public static List<TypeCase> table(String lines) {
        return lines.lines()
                .map(line -> line.split("\\|", -1))
                .map(parts -> new TypeCase(parts[0].strip(), parts[1].strip(), parts[2].strip(), parts[3].strip()))
                .toList();
    }

    @Override
    public String toString() {
        return declared + " " + literal;
    }
}
