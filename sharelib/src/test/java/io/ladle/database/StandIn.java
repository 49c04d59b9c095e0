package io.ladle.database;

import io.ladle.database.jdbc.Drivers;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * H2 in the place of a server that tests cannot start. A dialect's statements reach H2 as they are, except those that
 * a rule rewrites or refuses. Those are then not tested.
 */
public final class StandIn {
    /** A statement that does nothing. */
    public static final String NOTHING = "SET @ignored = 1";

    private final Map<Pattern, String> rewrites = new LinkedHashMap<>();
    private final Map<Pattern, Integer> refusals = new LinkedHashMap<>();

    public StandIn rewrite(String pattern, String replacement) {
        rewrites.put(Pattern.compile(pattern, Pattern.DOTALL), replacement);
        return this;
    }

    /** Fails such statements with the product's error number. */
    public StandIn refuse(String pattern, int errorCode) {
        refusals.put(Pattern.compile(pattern), errorCode);
        return this;
    }

    public Connection connect(ConnectionSettings settings) throws SQLException {
        return proxy(Connection.class, forwardingTo(Drivers.connect(settings, List.of("org.h2.Driver"), Map.of())));
    }

    private InvocationHandler forwardingTo(Object target) {
        return (proxy, method, arguments) -> {
            if (method.getName().equals("unwrap")) {
                return proxy((Class<?>) arguments[0], (vendors, ignored, unused) -> null);
            }
            if (method.getName().matches("prepare.*|execute.*")
                    && arguments != null
                    && arguments[0] instanceof String sql) {
                arguments[0] = translate(sql);
            }
            try {
                Object result = method.invoke(target, arguments);
                return method.getName().equals("createStatement")
                        ? proxy(Statement.class, forwardingTo(result))
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
    }

    private String translate(String sql) throws SQLException {
        for (Map.Entry<Pattern, Integer> refusal : refusals.entrySet()) {
            if (refusal.getKey().matcher(sql).find()) {
                throw new SQLException("Not granted", "42000", refusal.getValue());
            }
        }
        String translated = sql;
        for (Map.Entry<Pattern, String> rewrite : rewrites.entrySet()) {
            translated = rewrite.getKey().matcher(translated).replaceAll(rewrite.getValue());
        }
        return translated;
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(StandIn.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
