/** SQL Server and Azure SQL: bulk copy that behaves as INSERT does, MERGE, and keys that compare exactly. */
package io.ladle.database.sqlserver;
