/** Avro container files, with rows encoded from and decoded into the batch, and no record objects. */
package io.ladle.format.avro;
