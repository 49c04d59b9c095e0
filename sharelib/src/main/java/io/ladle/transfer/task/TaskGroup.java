package io.ladle.transfer.task;

import io.ladle.transfer.Cancellation;
import io.ladle.transfer.Errors;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/** Several tasks as one, which runs them on threads. The first failure stops the others, and is the group's. */
record TaskGroup<R extends Serializable>(List<? extends Task<R>> tasks) implements Task<TaskGroup.Results<R>> {
    private static final long HEAP_PER_THREAD = 48L << 20;

    record Results<R extends Serializable>(List<R> inOrder) implements Serializable {}

    /** How many of so many tasks this JVM runs at once. */
    static int threads(int tasks) {
        return (int) Math.max(1, Math.min(tasks, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD));
    }

    @Override
    public Results<R> run(TaskContext context) {
        Cancellation stop = new Cancellation();
        AtomicReference<Throwable> firstFailure = new AtomicReference<>();
        ExecutorService pool = Executors.newFixedThreadPool(threads(tasks.size()));
        Cancellation.Registration registration = context.cancellation().onCancel(stop::cancel);
        try (registration) {
            List<CompletableFuture<R>> results = new ArrayList<>();
            for (Task<R> task : tasks) {
                TaskContext own = context.forMember(results.size(), stop);
                CompletableFuture<R> result = new CompletableFuture<>();
                results.add(result);
                pool.execute(() -> {
                    try {
                        stop.check();
                        result.complete(task.run(own));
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
            return new Results<>(results.stream().map(CompletableFuture::join).toList());
        } finally {
            pool.shutdown();
        }
    }
}
