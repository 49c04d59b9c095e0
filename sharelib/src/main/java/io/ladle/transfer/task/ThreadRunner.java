package io.ladle.transfer.task;

import io.ladle.transfer.Cancellation;
import io.ladle.transfer.Errors;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/** Runs tasks on threads of this JVM, each once. */
public record ThreadRunner(Run run) implements Runner {
    private static final int MOST_TASKS_UNASKED = 4;
    private static final long BYTES_WORTH_A_TASK = 16L << 20;
    private static final long HEAP_PER_THREAD = 48L << 20;

    @Override
    public int tasksFor(long bytes) {
        Integer asked = run.execution().mappers();
        if (asked != null) {
            return asked;
        }
        int most = Math.min(MOST_TASKS_UNASKED, Runtime.getRuntime().availableProcessors());
        return bytes < 0 ? most : (int) Math.min(most, 1 + bytes / BYTES_WORTH_A_TASK);
    }

    @Override
    public <R extends Serializable> List<R> run(Job<R> job) {
        Cancellation stop = new Cancellation();
        AtomicReference<Throwable> firstFailure = new AtomicReference<>();
        Throttle throttle = new Throttle(run.execution(), 1);
        ExecutorService pool = Executors.newFixedThreadPool(threads(job.tasks().size()));
        Cancellation.Registration registration = run.cancellation().onCancel(stop::cancel);
        try (registration) {
            List<CompletableFuture<R>> results = new ArrayList<>();
            for (Task<R> task : job.tasks()) {
                TaskContext context = new TaskContext(
                        run.conf(), job.connection(), results.size() + "_0", run.progress(), throttle, stop);
                CompletableFuture<R> result = new CompletableFuture<>();
                results.add(result);
                pool.execute(() -> {
                    try {
                        stop.check();
                        result.complete(task.run(context));
                    } catch (Throwable e) {
                        firstFailure.compareAndSet(null, e);
                        result.completeExceptionally(e);
                        stop.cancel();
                    }
                });
            }
            CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                    .exceptionally(anyFailure -> null)
                    .join();
            Throwable failure = firstFailure.get();
            if (failure != null) {
                throw Errors.explain(failure);
            }
            return results.stream().map(CompletableFuture::join).toList();
        } finally {
            pool.shutdown();
        }
    }

    @Override
    public String describe(int tasks) {
        return Report.count(threads(tasks), "thread");
    }

    private static int threads(int tasks) {
        return (int) Math.max(1, Math.min(tasks, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD));
    }
}
