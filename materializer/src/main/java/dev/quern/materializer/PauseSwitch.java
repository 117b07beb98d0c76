package dev.quern.materializer;

import dev.quern.state.StateDatabase;

/** Whether background work is paused, which outlives a restart. */
public record PauseSwitch(StateDatabase state) {
  public boolean isOn() {
    return state.transaction(
        db -> db.select("SELECT count(*) FROM pause").mapTo(Integer.class).one() > 0);
  }

  public void turnOn() {
    state.write(db -> db.execute("INSERT INTO pause VALUES (1) ON CONFLICT DO NOTHING"));
  }

  public void turnOff() {
    state.write(db -> db.execute("DELETE FROM pause"));
  }
}
