package dev.partita.manager.internal.web.console;

import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.manager.internal.web.api.PartitionQuery;
import java.util.List;

/** Makes a query of what an operator types, who may know an account's number but not what its label is called. */
record PartitionFinder(PartitionSearch search, long plan, List<String> keys) {

    /**
     * Prefers a label that is the text to one that starts with it.
     *
     * @param text {@code key:value}, or a value under any key
     */
    PartitionQuery queryFor(String text, String status, String worker) {
        if (text.isEmpty()) {
            return new PartitionQuery(status, null, null, worker);
        }
        List<String> labels = keys.stream().anyMatch(key -> text.startsWith(key + ":"))
                ? List.of(text)
                : keys.stream().map(key -> key + ":" + text).toList();
        for (boolean prefix : List.of(false, true)) {
            for (String label : labels) {
                PartitionQuery query = new PartitionQuery(status, prefix ? null : label, prefix ? label : null, worker);
                if (!search.find(plan, query.toFilter(), PartitionSearch.Position.START, 1)
                        .isEmpty()) {
                    return query;
                }
            }
        }
        return new PartitionQuery(status, labels.isEmpty() ? "label:" + text : labels.get(0), null, worker);
    }
}
