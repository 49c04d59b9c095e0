/** Starts a sandbox and drives it from tests. {@link io.ladle.sandbox.MiniOozie} is the way in. */
package io.ladle.sandbox;
