/** The command: flags, output and exit codes. Oozie's launcher enters through the same parser. */
package io.ladle.cli;
