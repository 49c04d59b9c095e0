package io.ladle.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A JUnit 5 extension that gives a {@link Cluster} to test methods and constructors that ask for one. All test classes
 * of a run share one sandbox, which starts when it is first asked for and ends with the run.
 *
 * <pre>
 * &#64;ExtendWith(MiniOozie.class)
 * class NightlyLoadTest {
 *     &#64;Test
 *     void loadsTheTable(Cluster cluster) throws Exception {
 *         Workflow job = cluster.runWorkflow(Path.of("src/oozie/nightly"), Map.of("table", "employee"));
 *         assertEquals("50", job.awaitSuccess().data("import").get("rows"));
 *     }
 * }
 * </pre>
 */
public final class MiniOozie implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Cluster.class;
    }

    @Override
    public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        // JUnit closes what the root store holds when the run ends.
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.create(MiniOozie.class))
                .getOrComputeIfAbsent(Cluster.class, key -> start(), Cluster.class);
    }

    private static Cluster start() {
        try {
            return Cluster.start(Checkout.find());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
