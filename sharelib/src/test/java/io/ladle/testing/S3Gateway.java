package io.ladle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Passes HTTP requests on to S3Proxy, counts them and lets them fail.
 *
 * <p>It also mends what S3Proxy does unlike S3. That takes parts for an upload that has ended, answers its completion
 * with InvalidPart in place of NoSuchUpload, and lets an abort run into a completion.
 */
final class S3Gateway {
    private static final Pattern UPLOAD_IN_QUERY = Pattern.compile("(?:^|&)uploadId=([^&]+)");
    private static final Pattern UPLOAD_IN_ANSWER = Pattern.compile("<UploadId>([^<]+)");
    private static final Set<String> OF_ONE_CONNECTION =
            Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "date");

    private final URI backend;
    private final HttpServer server;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Map<String, String> bucketsOfOpenUploads = new HashMap<>();
    private long bytesUploaded;
    private long bytesCopied;

    private long changesLeft = Long.MAX_VALUE;
    private int refusalsLeft;
    private Answer refusal;
    private boolean refused;
    private Runnable meanwhile;
    private Throwable failedMeanwhile;

    private record Answer(int status, Map<String, List<String>> headers, byte[] body) {
        static Answer error(int status, String code) {
            String body = "<Error><Code>%s</Code><Message>%s</Message></Error>".formatted(code, code);
            return new Answer(status, Map.of("content-type", List.of("application/xml")), body.getBytes(UTF_8));
        }

        boolean isSuccess() {
            return status / 100 == 2;
        }
    }

    S3Gateway(URI backend) throws IOException, InterruptedException {
        this.backend = backend;
        // Otherwise each answer's body waits 40 ms for the acknowledgement of its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.setExecutor(Executors.newCachedThreadPool(S3Gateway::daemon));
        // The server's own thread takes after the one that starts it, and must not keep the JVM alive.
        Thread starter = daemon(server::start);
        starter.start();
        starter.join();
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "s3-gateway");
        thread.setDaemon(true);
        return thread;
    }

    String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void createBucket(String name) {
        Answer answer = send(HttpRequest.newBuilder(backend.resolve("/" + name)).PUT(BodyPublishers.noBody()));
        if (!answer.isSuccess()) {
            throw new IllegalStateException(new String(answer.body(), UTF_8));
        }
    }

    synchronized void refuseAfter(int changes, int refusals, int status, String code) {
        changesLeft = changes;
        refusalsLeft = refusals;
        refusal = Answer.error(status, code);
        refused = false;
        meanwhile = null;
    }

    synchronized void stallAfter(int changes, Runnable meanwhile) {
        changesLeft = changes;
        refusalsLeft = 0;
        refused = false;
        this.meanwhile = meanwhile;
    }

    synchronized boolean revive() {
        boolean hadRefused = refused;
        stallAfter(0, null);
        Throwable failure = failedMeanwhile;
        failedMeanwhile = null;
        if (failure != null) {
            throw new AssertionError("What ran during the stall failed", failure);
        }
        return hadRefused;
    }

    synchronized long bytesUploaded() {
        return bytesUploaded;
    }

    synchronized long bytesCopied() {
        return bytesCopied;
    }

    synchronized int openUploads(String bucket) {
        return Collections.frequency(bucketsOfOpenUploads.values(), bucket);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            String method = exchange.getRequestMethod();
            boolean head = method.equals("HEAD");
            Answer answer;
            if (head || method.equals("GET")) {
                answer = read(exchange, body);
            } else {
                stallIfDue();
                answer = change(exchange, body);
            }
            answer.headers().forEach((name, values) -> {
                if (!OF_ONE_CONNECTION.contains(name) || (head && name.equals("content-length"))) {
                    exchange.getResponseHeaders().put(name, values);
                }
            });
            exchange.sendResponseHeaders(answer.status(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    private void stallIfDue() {
        Runnable due;
        synchronized (this) {
            if (changesLeft-- > 0 || meanwhile == null) {
                return;
            }
            due = meanwhile;
            meanwhile = null;
        }
        try {
            due.run();
        } catch (RuntimeException | AssertionError e) {
            synchronized (this) {
                failedMeanwhile = e;
            }
        }
    }

    /** One request at a time: S3Proxy's listing can trip over an object that is deleted meanwhile. */
    private synchronized Answer read(HttpExchange exchange, byte[] body) {
        return forward(exchange, body);
    }

    private synchronized Answer change(HttpExchange exchange, byte[] body) {
        if (changesLeft < 0 && refusalsLeft > 0) {
            refusalsLeft--;
            refused = true;
            return refusal;
        }
        String query = String.valueOf(exchange.getRequestURI().getQuery());
        Matcher upload = UPLOAD_IN_QUERY.matcher(query);
        boolean ofUpload = upload.find();
        if (ofUpload && !bucketsOfOpenUploads.containsKey(upload.group(1))) {
            return Answer.error(404, "NoSuchUpload");
        }
        Answer answer = forward(exchange, body);
        if (!answer.isSuccess()) {
            return answer;
        }
        Matcher started = UPLOAD_IN_ANSWER.matcher(new String(answer.body(), UTF_8));
        if (exchange.getRequestMethod().equals("PUT")) {
            count(exchange, body);
        } else if (ofUpload) {
            bucketsOfOpenUploads.remove(upload.group(1));
        } else if (started.find()) {
            bucketsOfOpenUploads.put(
                    started.group(1), exchange.getRequestURI().getPath().split("/")[1]);
        }
        return answer;
    }

    private void count(HttpExchange put, byte[] body) {
        String source = put.getRequestHeaders().getFirst("x-amz-copy-source");
        String range = put.getRequestHeaders().getFirst("x-amz-copy-source-range");
        String unsigned = put.getRequestHeaders().getFirst("x-amz-decoded-content-length");
        if (range != null) {
            String[] ends = range.split("[=-]");
            bytesCopied += Long.parseLong(ends[2]) - Long.parseLong(ends[1]) + 1;
        } else if (source != null) {
            Answer copy = send(
                    HttpRequest.newBuilder(backend.resolve(put.getRequestURI().getRawPath()))
                            .method("HEAD", BodyPublishers.noBody()));
            bytesCopied += Long.parseLong(copy.headers().get("content-length").get(0));
        } else {
            bytesUploaded += unsigned == null ? body.length : Long.parseLong(unsigned);
        }
    }

    private Answer forward(HttpExchange exchange, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(backend + "" + exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (!OF_ONE_CONNECTION.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> request.header(name, value));
            }
        });
        return send(request);
    }

    private Answer send(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            return new Answer(response.statusCode(), response.headers().map(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
