/**
 * A database on plain JDBC, and the parts from which a product's dialect is built. A dialect extends {@link
 * io.ladle.database.jdbc.JdbcDialect} and {@link io.ladle.database.jdbc.JdbcDatabase}, and replaces only the parts
 * where its product differs: errors, syntax, types, catalog, source and sink.
 */
package io.ladle.database.jdbc;
