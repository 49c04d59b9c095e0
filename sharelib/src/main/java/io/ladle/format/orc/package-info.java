/** ORC, through the column vectors of orc-core. */
package io.ladle.format.orc;
