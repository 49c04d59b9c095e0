package io.ladle.state;

/**
 * What a state belongs to. Its cursor would skip rows of anything else.
 *
 * @param rows the database and the table, with a digest of the filter or the query if there is one
 * @param mode {@code chunks}, {@code append} or {@code lastmodified}
 */
public record Subject(String rows, String column, String mode) {
    @Override
    public String toString() {
        return rows + " by " + column + " (" + mode + ")";
    }
}
