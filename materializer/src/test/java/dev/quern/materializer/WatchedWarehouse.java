package dev.quern.materializer;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real warehouse that counts the calls on its sessions, and lets a test act just after one. */
final class WatchedWarehouse implements Warehouse {
  private final Warehouse real;
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Map<String, Runnable> actions = new ConcurrentHashMap<>();
  private final Map<String, Runnable> habits = new ConcurrentHashMap<>();
  private final Map<String, Object[]> lastArguments = Collections.synchronizedMap(new HashMap<>());
  private volatile boolean down;

  WatchedWarehouse(Warehouse real) {
    this.real = real;
  }

  long calls(String method) {
    return calls.stream().filter(method::equals).count();
  }

  void afterNext(String method, Runnable action) {
    actions.put(method, action);
  }

  void afterEach(String method, Runnable action) {
    habits.put(method, action);
  }

  /** The latest publication, to be made again as a leader would that froze just before it. */
  @SuppressWarnings("unchecked")
  Runnable latePublication() {
    Object[] last = lastArguments.get("publish");
    return () -> {
      try (Session session = real.open(Work.background(Work.Purpose.REFRESH, "shop"))) {
        session.publish((PublishTarget) last[0], (List<Column>) last[1], (String) last[2]);
      }
    };
  }

  void goDown() {
    down = true;
  }

  void comeUp() {
    down = false;
  }

  @Override
  public Session open(Work work) {
    if (down) {
      throw new QuernException(ErrorCode.WAREHOUSE_UNAVAILABLE, "the warehouse is down");
    }
    Session session = real.open(work);
    InvocationHandler watcher =
        (proxy, method, arguments) -> {
          calls.add(method.getName());
          lastArguments.put(method.getName(), arguments);
          try {
            Object result = method.invoke(session, arguments);
            Optional.ofNullable(actions.remove(method.getName())).ifPresent(Runnable::run);
            habits.getOrDefault(method.getName(), () -> {}).run();
            return result;
          } catch (InvocationTargetException failure) {
            throw failure.getCause();
          }
        };
    return (Session)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Session.class}, watcher);
  }

  @Override
  public Connector connector() {
    return real.connector();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return real.columns(table);
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    return real.function(call);
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return real.tablesNear(table);
  }

  @Override
  public String qualify(String storedTable) {
    return real.qualify(storedTable);
  }

  @Override
  public void close() {
    real.close();
  }
}
