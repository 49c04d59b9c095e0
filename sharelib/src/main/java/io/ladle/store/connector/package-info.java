/** What Ladle knows of the connectors to object stores, which a cluster supplies: where they are, and how they fail. */
package io.ladle.store.connector;
