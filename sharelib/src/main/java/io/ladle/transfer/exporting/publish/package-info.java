/** Changes a target in one transaction, exactly once. */
package io.ladle.transfer.exporting.publish;
