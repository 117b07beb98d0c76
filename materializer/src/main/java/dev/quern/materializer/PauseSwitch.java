package dev.quern.materializer;

import dev.quern.state.StateDatabase;

/** Stores whether background work is paused, so that a pause outlives a restart. */
record PauseSwitch(StateDatabase state) {
  boolean isOn() {
    return state.transaction(
        db -> db.select("SELECT count(*) FROM pause").mapTo(Integer.class).one() > 0);
  }

  void turnOn() {
    state.write(db -> db.execute("INSERT INTO pause VALUES (1) ON CONFLICT DO NOTHING"));
  }

  void turnOff() {
    state.write(db -> db.execute("DELETE FROM pause"));
  }
}
