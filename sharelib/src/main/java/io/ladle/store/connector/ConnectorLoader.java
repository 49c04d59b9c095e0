package io.ladle.store.connector;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.util.VersionInfo;

/**
 * Looks for a connector among the cluster's jars at the moment that Hadoop asks for one of its classes. So it does not
 * matter where a run learns of a store, be it from a saved job or from Hive, and other runs pay nothing.
 */
public final class ConnectorLoader extends URLClassLoader {
    private final Set<ObjectStore> sought = EnumSet.noneOf(ObjectStore.class);

    private ConnectorLoader(ClassLoader parent) {
        super(new URL[0], parent);
    }

    /** It serves every Hadoop configuration that this thread, or one that it starts, makes from now on. */
    public static void install() {
        Thread thread = Thread.currentThread();
        thread.setContextClassLoader(new ConnectorLoader(thread.getContextClassLoader()));
    }

    /** The jars that have been found so far. */
    public static List<URL> foundJars() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        while (loader != null && !(loader instanceof ConnectorLoader)) {
            loader = loader.getParent();
        }
        return loader instanceof ConnectorLoader ours ? List.of(ours.getURLs()) : List.of();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Optional<ObjectStore> store = ObjectStore.ofClass(name);
        if (store.isPresent() && sought.add(store.get())) {
            for (Path jar : InstalledConnectors.find(System.getenv()).jarsFor(store.get(), VersionInfo.getVersion())) {
                try {
                    addURL(jar.toUri().toURL());
                } catch (MalformedURLException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        }
        return super.findClass(name);
    }
}
