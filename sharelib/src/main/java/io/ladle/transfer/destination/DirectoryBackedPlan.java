package io.ladle.transfer.destination;

import io.ladle.state.Delivery;
import io.ladle.state.StateLog;
import io.ladle.transfer.dataset.Layout;
import java.io.IOException;

/** The plan of a destination that keeps its rows in a directory, and so can answer most questions by looking there. */
public interface DirectoryBackedPlan extends LoadPlan {
    DirectoryTarget target();

    @Override
    default Layout layout() {
        return target().layout();
    }

    @Override
    default void recover(StateLog state, Load.Extent extent) throws IOException {
        target().recover(state, extent);
    }

    @Override
    default boolean confirm(Delivery delivery) throws IOException {
        return target().holds(delivery);
    }

    /** Increments may go to a new directory each run, and consumers may take their files away. */
    @Override
    default void requireContinuable(StateLog state) throws IOException {}

    @Override
    default boolean exists() throws IOException {
        return target().exists();
    }
}
