/** Rows in staging tables: the tasks that load them, who owns them, and what becomes of those that are left behind. */
package io.ladle.transfer.exporting.stage;
