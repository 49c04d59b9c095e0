/** Numbered records, fencing and journalled publishing, built on the few things that a file system does atomically. */
package io.ladle.store;
