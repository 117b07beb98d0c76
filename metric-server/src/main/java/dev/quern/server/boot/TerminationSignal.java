package dev.quern.server.boot;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Handles SIGTERM in place of the JVM, which would begin to shut down at once and exit with 143. It
 * uses reflection because naming {@code sun.misc.Signal} draws a warning that cannot be suppressed.
 */
final class TerminationSignal {
  private TerminationSignal() {}

  /** {@code action} runs on a thread of its own, and must end the process. */
  static void onSignal(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.lookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("TERM"),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      System.getLogger(TerminationSignal.class.getName())
          .log(System.Logger.Level.WARNING, "SIGTERM will stop the server without draining it", e);
    }
  }
}
