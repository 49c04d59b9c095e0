/**
 * Makes a run's files public, all or none: by renames where those are atomic, and by completing uploads on an object
 * store. Whoever comes next recovers a commit that was cut short, and no clean-up can fail one that has happened.
 */
package io.ladle.transfer.dataset.commit;
