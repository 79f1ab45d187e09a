package dev.partita.system.support;

import dev.partita.system.rehearsal.BusinessRehearsalAutoConfiguration;
import dev.partita.testkit.internal.Loopback;
import dev.partita.testkit.internal.Scratch;
import dev.partita.testkit.internal.TcpProxy;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One server of each kind that this machine has, each behind an address that is known before it starts. */
public final class BusinessServers implements AutoCloseable {

    private final Map<BusinessServer.Kind, TcpProxy> addresses = new EnumMap<>(BusinessServer.Kind.class);
    private final Scratch scratch = Scratch.create();

    private List<BusinessServer> servers = List.of();

    public BusinessServers() {
        BusinessServer.Kind.installed().forEach(kind -> addresses.put(kind, TcpProxy.to(Loopback.freePort())));
    }

    /** Returns the settings that give a node the business rehearsals, with one tenant for each server. */
    public Map<String, String> settingsFor(String user) {
        Map<String, String> settings = new HashMap<>(Map.of(BusinessRehearsalAutoConfiguration.SWITCH, "true"));
        addresses.forEach(
                (kind, address) -> settings.put("rehearsal.tenants." + kind.tenant(), kind.url(address.port(), user)));
        return settings;
    }

    /** Starts them if need be. */
    public synchronized List<BusinessServer> all() {
        if (servers.isEmpty()) {
            servers = addresses.keySet().parallelStream()
                    .map(kind -> kind.start(scratch.dir().resolve(kind.tenant())))
                    .toList();
            servers.forEach(server -> addressOf(server).redirectTo(server.port()));
        }
        return servers;
    }

    public TcpProxy addressOf(BusinessServer server) {
        return addresses.get(server.kind());
    }

    @Override
    public void close() {
        addresses.values().forEach(TcpProxy::close);
        servers.forEach(BusinessServer::close);
        scratch.close();
    }
}
