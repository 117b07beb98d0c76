package dev.quern.rewriter.routing;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A route, whose rows reflect every source change committed before {@code asOf}.
 *
 * @param note says so if stored rows are taken on their age alone, since a source has no version
 */
public record ServedRoute(Route route, Instant asOf, @Nullable String note, Tier tier) {}
