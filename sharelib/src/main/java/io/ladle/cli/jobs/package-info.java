/** Saved jobs: the tools that keep and run them, and the way in from a metastore of Sqoop's. */
package io.ladle.cli.jobs;
