package dev.quern.warehouse.remote;

/** What the statements of one session have in common. */
record SessionResources(
    DriverAdapter adapter,
    ConnectionPool pool,
    ConnectionLeases leases,
    Watchdog watchdog,
    String tag) {}
