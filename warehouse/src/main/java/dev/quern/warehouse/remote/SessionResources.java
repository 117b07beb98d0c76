package dev.quern.warehouse.remote;

/** The resources that the statements of one session share. */
record SessionResources(
    DriverAdapter adapter,
    ConnectionPool pool,
    ConnectionLeases leases,
    Watchdog watchdog,
    String tag) {}
