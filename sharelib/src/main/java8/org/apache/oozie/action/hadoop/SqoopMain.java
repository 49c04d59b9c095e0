package org.apache.oozie.action.hadoop;

import io.ladle.cli.oozie.SqoopAction;
import java.io.IOException;

/**
 * Stands under the name that Oozie launches for a {@code <sqoop>} action, so that choosing Ladle's sharelib is all it
 * takes. It is Java 8 bytecode, so that it can say what to do where the rest of Ladle cannot load.
 */
public final class SqoopMain {
    private static final int OLDEST_JAVA = 17;

    private SqoopMain() {}

    public static void main(String[] ignored) throws IOException {
        String version = System.getProperty("java.specification.version");
        if (Double.parseDouble(version) < OLDEST_JAVA) {
            throw new IllegalStateException("Ladle needs Java " + OLDEST_JAVA + ", and this container runs Java "
                    + version
                    + ". Set oozie.launcher.env to JAVA_HOME=<a JDK " + OLDEST_JAVA + " on the nodes> in the action's"
                    + " configuration or the workflow's global one.");
        }
        SqoopAction.run();
    }
}
