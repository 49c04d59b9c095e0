/** Writes a Java record for programs that read imported text. No transfer needs it. */
package io.ladle.cli.codegen;
