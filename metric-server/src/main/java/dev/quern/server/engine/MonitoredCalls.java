package dev.quern.server.engine;

import dev.quern.model.error.QuernException;
import dev.quern.warehouse.Work;
import java.util.function.Supplier;

/** Makes calls to the warehouse for one purpose, and tells its health how they went. */
record MonitoredCalls(WarehouseHealth health, Work.Purpose purpose) {
  /**
   * Makes a call that only succeeds if the engine answers, which then counts as a sign of health.
   */
  <T> T ask(Supplier<T> call) {
    T answer = attempt(call);
    if (purpose.isForQueries()) {
      health.answered();
    }
    return answer;
  }

  <T> T attempt(Supplier<T> call) {
    try {
      return call.get();
    } catch (QuernException failure) {
      throw noted(failure);
    }
  }

  QuernException noted(QuernException failure) {
    health.failed(purpose, failure);
    return failure;
  }
}
