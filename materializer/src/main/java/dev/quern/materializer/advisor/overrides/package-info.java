/** How operators overrule the advisor: pins, drops and vetoes. */
@NullMarked
package dev.quern.materializer.advisor.overrides;

import org.jspecify.annotations.NullMarked;
