/**
 * The part of Ladle that runs in the Oozie server. It knows no flags: it hands the action's elements to the launcher,
 * so a new engine needs only a new sharelib and, for new elements, a new schema.
 */
package io.ladle.action;
