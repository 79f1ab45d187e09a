package dev.partita.testkit.internal;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The address that everything listens on, and its free ports. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    // Below the ephemeral range, where an outgoing connection could take the port of a server that is restarting.
    private static final int FIRST = 15_000;
    private static final int LAST = 32_000;
    private static final Set<Integer> TRIED = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** A port that is free now and that this JVM has not handed out before. */
    public static int freePort() {
        for (int attempt = 0; attempt < 1000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, LAST);
            if (TRIED.add(port) && isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No port from " + FIRST + " to " + LAST + " is free on " + HOST);
    }

    public static InetSocketAddress address(int port) {
        try {
            return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
        } catch (UnknownHostException impossible) {
            throw new AssertionError(impossible);
        }
    }

    static Socket connect(int port) throws IOException {
        return new Socket(address(port).getAddress(), port);
    }

    static boolean listens(int port) {
        try (var socket = connect(port)) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    public static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.bind(address(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
