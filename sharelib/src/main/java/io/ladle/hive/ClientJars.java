package io.ladle.hive;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Loads Hive's client from an installation's {@code lib}, unless it is on the class path. The class path wins for every
 * other library too, so Hive's copies of them disturb nothing.
 */
final class ClientJars extends URLClassLoader {
    private static final String CLIENT = "org/apache/hadoop/hive/metastore/HiveMetaStoreClient.class";
    private static final String LINKED_PACKAGE = "io.ladle.hive.thrift.";
    private static final ClassLoader OWN = ClientJars.class.getClassLoader();
    private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();
    private static final String REMEDY = " Set HIVE_HOME, or pass --hive-home. Under Oozie, set the job property"
            + " oozie.action.sharelib.for.ladle=ladle,hcatalog.";

    private ClientJars() {
        super(new URL[] {ClientJars.class.getProtectionDomain().getCodeSource().getLocation()}, OWN);
    }

    static Metastore connect(List<Path> homes, Map<String, String> settings) {
        ClassLoader loader = Stream.concat(
                        Stream.of(OWN), homes.stream().map(home -> LOADERS.computeIfAbsent(home, ClientJars::of)))
                .filter(candidate -> candidate.getResource(CLIENT) != null)
                .findFirst()
                .orElseThrow(() -> new FailureException(
                        ErrorCode.HIVE_METASTORE,
                        "Hive's client jars are not on the class path"
                                + (homes.isEmpty()
                                        ? ""
                                        : ", nor in " + homes.get(0).resolve("lib")) + "." + REMEDY));
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return loader.loadClass(LINKED_PACKAGE + "ThriftMetastore")
                    .asSubclass(Metastore.class)
                    .getConstructor(Map.class)
                    .newInstance(settings);
        } catch (ReflectiveOperationException | LinkageError e) {
            if (e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw new FailureException(
                    ErrorCode.HIVE_METASTORE,
                    "Hive's client jars are incomplete, or older than 2.3 (" + ExceptionUtils.getRootCauseMessage(e)
                            + ")." + REMEDY,
                    e);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    private static ClassLoader of(Path home) {
        ClientJars loader = new ClientJars();
        Path lib = home.resolve("lib");
        try (Stream<Path> files = Files.isDirectory(lib) ? Files.list(lib) : Stream.empty()) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                loader.addURL(jar.toUri().toURL());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return loader;
    }

    /** Ladle's classes that link against Hive are defined here, where they can see it. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(LINKED_PACKAGE)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }
}
