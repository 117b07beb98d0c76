package dev.quern.rewriter.compile;

import dev.quern.model.error.Fault;
import dev.quern.rewriter.view.MetricView;
import java.util.List;

/**
 * The views that compiled, and every fault of those that did not.
 *
 * @param warnings what fails only some queries, such as an invalid metric of a model
 */
public record Compilation(List<MetricView> views, List<Fault> faults, List<Fault> warnings) {}
