package io.ladle.sandbox.server;

import io.ladle.sandbox.SecureSite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The main class of an Oozie that runs apart from Hadoop, so that it has its own principal and can be restarted. */
public final class OozieProcess {
    /** The exit code after SIGKILL. */
    static final int KILLED = 137;

    private OozieProcess() {}

    public static void main(String[] args) {
        try {
            SandboxServer.startOozie();
            Path home = Path.of(System.getProperty("oozie.home.dir"));
            Path part = Files.writeString(
                    home.resolve(SecureSite.OOZIE_PID_FILE + ".part"),
                    Long.toString(ProcessHandle.current().pid()));
            Files.move(part, home.resolve(SecureSite.OOZIE_PID_FILE), StandardCopyOption.ATOMIC_MOVE);
            // The input ends when the supervisor does, however that ends.
            System.in.readAllBytes();
        } catch (Throwable e) {
            e.printStackTrace(System.err);
        }
        Runtime.getRuntime().halt(1);
    }
}
