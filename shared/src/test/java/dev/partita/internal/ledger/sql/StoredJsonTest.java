package dev.partita.internal.ledger.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.model.Checkpoint;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Policy;
import dev.partita.internal.model.Reject;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JSON that is stored. A change of its names needs a migration. */
class StoredJsonTest {

    @Test
    void aPolicyKeepsItsNames() {
        assertSurvives(Sql.JSON, Policy.class, """
                {"gridSize": 12,
                 "retry": {"attempts": 3, "interval": "PT2S", "multiplier": 1.5, "maxInterval": "PT1M"},
                 "timeout": "PT10M",
                 "budget": {"partitions": 4, "percent": 2.5, "failFast": true},
                 "failover": {"enabled": true, "maxTakeovers": 5},
                 "atLeastOnce": true,
                 "replanOnRestart": true,
                 "placement": {"pool": "large", "priority": 6, "maxConcurrency": 7, "distribution": "ROUND_ROBIN",
                               "maxWorkers": 8, "pinVersion": true}}
                """);
    }

    @Test
    void countsKeepTheirNames() {
        assertSurvives(JsonMapper.shared(), Counts.class, """
                {"read": 1, "written": 2, "filtered": 3, "commits": 4, "readSkips": 5, "processSkips": 6, "writeSkips": 7}
                """);
    }

    @Test
    void aCheckpointInABusinessDatabaseKeepsItsNames() {
        assertSurvives(Sql.JSON, Checkpoint.class, """
                {"sequence": 3,
                 "totals": {"read": 30, "written": 29, "filtered": 1, "commits": 3, "readSkips": 0, "processSkips": 0, "writeSkips": 0},
                 "own": {"read": 10, "written": 10, "filtered": 0, "commits": 1, "readSkips": 0, "processSkips": 0, "writeSkips": 0},
                 "context": "serialized",
                 "finished": "EXECUTING",
                 "jobChanges": {"put": "serialized too", "removed": ["key"]}}
                """);
    }

    @Test
    void theRejectsInSuchACheckpointKeepTheirNames() {
        assertSurvives(Sql.JSON, Reject.Changes.class, """
                {"run": 1, "partition": 2, "visit": "post#1", "step": "post", "clear": true,
                 "rejects": [{"number": 3, "phase": "READ", "status": "MISSING", "key": "line 4", "hash": 5, "place": 6,
                              "cause": "unreadable", "note": "gone"}]}
                """);
    }

    private static void assertSurvives(JsonMapper json, Class<?> type, String released) {
        String today = json.writeValueAsString(json.readValue(released, type));
        assertContains(json.readTree(today), json.readTree(released), type.getSimpleName());
    }

    /** Today's JSON may have further fields. */
    private static void assertContains(JsonNode today, JsonNode released, String path) {
        if (released.isObject()) {
            released.forEachEntry((name, value) -> assertContains(today.path(name), value, path + "." + name));
        } else {
            assertThat(today).as(path).isEqualTo(released);
        }
    }
}
