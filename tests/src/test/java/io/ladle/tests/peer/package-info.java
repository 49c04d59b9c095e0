/** Runs the tools that Ladle replaces, to compare their results and their speed with Ladle's. */
package io.ladle.tests.peer;
