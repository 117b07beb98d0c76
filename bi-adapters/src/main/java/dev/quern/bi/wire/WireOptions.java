package dev.quern.bi.wire;

import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How the protocol is served.
 *
 * @param tls null to refuse encryption
 */
public record WireOptions(InetSocketAddress address, @Nullable SSLContext tls, WireLimits limits) {}
