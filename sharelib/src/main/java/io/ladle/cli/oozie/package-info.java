/** Ladle under Oozie: the launcher's main class, and the tool that writes applications from the templates. */
package io.ladle.cli.oozie;
