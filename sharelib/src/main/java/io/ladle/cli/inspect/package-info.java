/** The tools that ask a database something and move no table. */
package io.ladle.cli.inspect;
