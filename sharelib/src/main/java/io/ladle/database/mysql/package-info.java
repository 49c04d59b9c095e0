/** MySQL and MariaDB, through either one's driver: rows read as the server's own text, and loaded with LOAD DATA. */
package io.ladle.database.mysql;
