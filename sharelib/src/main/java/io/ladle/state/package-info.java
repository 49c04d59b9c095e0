/** What imports remember between runs: how far a table has been read, and which run delivered what. */
package io.ladle.state;
