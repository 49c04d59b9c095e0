/**
 * What Ladle needs of a database, and its implementation on plain JDBC. Each subpackage holds one product's dialect,
 * which replaces the parts where that product is faster or behaves differently.
 */
package io.ladle.database;
