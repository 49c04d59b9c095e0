/** The tools that put Ladle into an Oozie cluster and check that it can work there: {@code install} and {@code doctor}. */
package io.ladle.cli.setup;
