package io.ladle.cli.setup;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.authentication.client.AuthenticatedURL;
import org.apache.hadoop.security.authentication.client.AuthenticationException;

/** Reads Oozie's admin API, with the user's Kerberos ticket if the server asks for one. It changes nothing. */
final class OozieServer {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final String url;
    private final AuthenticatedURL.Token token = new AuthenticatedURL.Token();
    private final JsonNode settings;

    /** @throws FailureException if no Oozie answers there */
    OozieServer(URI url) {
        if (url.getHost() == null || !Set.of("http", "https").contains(String.valueOf(url.getScheme()))) {
            throw new UsageException("--oozie takes a URL such as http://host:11000/oozie.");
        }
        if (url.getUserInfo() != null) {
            throw new UsageException("--oozie takes no user or password. Under Kerberos, run kinit first.");
        }
        this.url = url.toString().replaceFirst("/+$", "");
        this.settings = get("configuration");
    }

    String url() {
        return url;
    }

    /** The value in force, or empty text. */
    String setting(String name) {
        return settings.path(name).asText("").strip();
    }

    /** The server's Java release, such as 8 or 17. */
    int javaRelease() {
        String version =
                get("java-sys-properties").path("java.specification.version").asText();
        return Integer.parseInt(version.replaceFirst("^1\\.", ""));
    }

    /** The files that the server gives to actions that use a sharelib; none if it knows no such sharelib. */
    List<Path> sharelib(String name) {
        List<Path> files = new ArrayList<>();
        for (JsonNode library : get("list_sharelib?lib=" + name).path("sharelib")) {
            library.path("files").forEach(file -> files.add(new Path(file.asText())));
        }
        return files;
    }

    private JsonNode get(String resource) {
        try {
            HttpURLConnection connection = new AuthenticatedURL(null, OozieServer::withTimeouts)
                    .openConnection(new URL(url + "/v2/admin/" + resource), token);
            try (InputStream in = connection.getInputStream()) {
                return new ObjectMapper().readTree(in);
            }
        } catch (JacksonException e) {
            throw new FailureException(url + " does not answer as Oozie does. Its URL usually ends in /oozie.", e);
        } catch (IOException | AuthenticationException e) {
            throw new FailureException(
                    "Could not ask Oozie at " + url + " (" + ExceptionUtils.getRootCauseMessage(e)
                            + "). Check the URL and that the server is up. Under Kerberos, run kinit first.",
                    e);
        }
    }

    private static HttpURLConnection withTimeouts(HttpURLConnection connection) {
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        return connection;
    }
}
