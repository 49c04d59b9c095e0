/** The command line as people write it for Sqoop: options files, spellings, generic options and retired flags. */
package io.ladle.cli.sqoop;
