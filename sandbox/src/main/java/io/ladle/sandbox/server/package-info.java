/** The sandbox's own process: HDFS, YARN, the job history server and Oozie in one JVM, with containers as its children. */
package io.ladle.sandbox.server;
