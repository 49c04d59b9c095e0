/** PostgreSQL, Greenplum and Cloudberry: COPY in both directions, and readers that share a snapshot. */
package io.ladle.database.postgresql;
