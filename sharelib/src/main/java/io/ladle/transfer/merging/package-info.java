/** Lays newer rows over older files by key, for the merge tool and for imports with a merge key. */
package io.ladle.transfer.merging;
