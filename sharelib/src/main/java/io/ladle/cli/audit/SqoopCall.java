package io.ladle.cli.audit;

import java.nio.file.Path;
import java.util.List;

/**
 * A call of Sqoop that was found in a file.
 *
 * @param words as far as the file tells them; a variable with no known value stays as it is written
 */
record SqoopCall(Path file, int line, List<String> words) {}
