/** Groups of flags that several tools share. Each turns what was typed into one of the engine's values. */
package io.ladle.cli.flags;
