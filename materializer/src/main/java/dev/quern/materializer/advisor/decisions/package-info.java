/** What the advisor reports, and the log of its decisions and those of operators. */
@NullMarked
package dev.quern.materializer.advisor.decisions;

import org.jspecify.annotations.NullMarked;
