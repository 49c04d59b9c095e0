/** Runs a transfer's tasks, as a MapReduce job on YARN or on threads of this JVM. A task cannot tell which. */
package io.ladle.transfer.task;
