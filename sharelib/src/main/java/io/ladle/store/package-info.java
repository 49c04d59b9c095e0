/** Numbered records and conditional creation, built on the few things that a file system or a store does atomically. */
package io.ladle.store;
