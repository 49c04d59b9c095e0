package io.ladle.tests.bench;

/** Something that a race does, which throws unless it went right. */
interface Step {
    Step NOTHING = () -> {};

    void run() throws Exception;

    default Step then(Step next) {
        return () -> {
            run();
            next.run();
        };
    }
}
