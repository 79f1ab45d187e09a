package dev.partita.manager.internal.web.console;

import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.manager.internal.launch.PartitionQuery;
import java.util.List;

/**
 * Turns an operator's search text into a query. The operator may know a value, such as an account number, but not the
 * key of its label.
 */
record PartitionFinder(PartitionSearch search, long plan, List<String> keys) {

    /**
     * Prefers a label whose value equals the text to one whose value only starts with it.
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
