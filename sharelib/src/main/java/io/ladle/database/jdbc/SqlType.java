package io.ladle.database.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/**
 * A type as a driver describes it.
 *
 * @param code of {@link java.sql.Types}, or one of the driver's own
 */
public record SqlType(int code, String name, int precision, int scale) {
    static SqlType of(ResultSetMetaData result, int index) throws SQLException {
        return new SqlType(
                result.getColumnType(index),
                result.getColumnTypeName(index),
                result.getPrecision(index),
                result.getScale(index));
    }
}
