/** What Ladle needs of a file format. Each subpackage holds one format, which fills and drains row batches. */
package io.ladle.format;
