package dev.quern.server.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole result. */
public record Answer(ResultHeader heading, List<@Nullable Object[]> rows) {}
