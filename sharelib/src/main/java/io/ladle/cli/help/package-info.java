/** The help pages. A run that asks for none loads nothing from here. */
package io.ladle.cli.help;
