/** The commands {@code ladle sandbox} and {@code ladle demo}. */
package io.ladle.sandbox.cli;
