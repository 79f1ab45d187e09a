package dev.partita.internal.message;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;

/** Declares the durable quorum queues that this node uses. */
final class Queues {

    private static final int PERSONAL_EXPIRY_MILLIS = 10 * 60 * 1_000;

    private final RabbitAdmin admin;
    private final String prefix;
    private final Set<Address> used = ConcurrentHashMap.newKeySet();

    Queues(ConnectionFactory connections, String prefix) {
        this.admin = new RabbitAdmin(connections);
        this.prefix = prefix;
    }

    String nameOf(Address address) {
        return prefix + "." + address.name();
    }

    void use(Address address) {
        if (!used.contains(address)) {
            admin.declareQueue(queue(address));
            used.add(address);
        }
    }

    /** Measures every queue, and declares again any that has been deleted. */
    List<Transport.QueueDepth> inspect() {
        List<Transport.QueueDepth> depths = new ArrayList<>();
        for (Address address : used) {
            Queue queue = queue(address);
            var state = requireNonNull(admin.getRabbitTemplate()
                    .execute(channel ->
                            channel.queueDeclare(queue.getName(), true, false, false, queue.getArguments())));
            depths.add(new Transport.QueueDepth(queue.getName(), state.getMessageCount(), state.getConsumerCount()));
        }
        depths.sort(Comparator.comparing(Transport.QueueDepth::name));
        return depths;
    }

    private Queue queue(Address address) {
        QueueBuilder queue = QueueBuilder.durable(nameOf(address)).quorum();
        return (address.personal() ? queue.expires(PERSONAL_EXPIRY_MILLIS) : queue).build();
    }
}
