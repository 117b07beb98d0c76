package dev.quern.server.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole result. */
public record Answer(ResultHeader header, List<@Nullable Object[]> rows) {}
