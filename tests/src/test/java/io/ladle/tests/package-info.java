/** Tests of the packaged product: its command, and its action on a real Oozie, HDFS and YARN. */
package io.ladle.tests;
