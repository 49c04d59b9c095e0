package io.ladle.state;

import java.io.IOException;

/** What a state needs from the destination of a run that has stopped. */
public interface Recovery {
    /** Makes sure that the delivery's run cannot commit from now on, completes it if it has, and says whether it has. */
    boolean fence(Delivery delivery) throws IOException;

    /** Removes what a fenced or finished delivery has left. It never fails. */
    void discard(Delivery delivery);
}
