/** {@code bin/bench}: Ladle beside its peers, as whole processes, interleaved, with every output checked. */
package io.ladle.tests.bench;
