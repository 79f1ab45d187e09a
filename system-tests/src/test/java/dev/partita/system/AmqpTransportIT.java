package dev.partita.system;

import dev.partita.system.support.InProcessCluster;

class AmqpTransportIT extends TransportConformance {

    @Override
    InProcessCluster newCluster() {
        return new InProcessCluster();
    }
}
