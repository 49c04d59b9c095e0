/**
 * What every transfer shares: its setting, progress, cancellation and report. The subpackages plan a transfer, run its
 * tasks, verify the counts and publish the result.
 */
package io.ladle.transfer;
