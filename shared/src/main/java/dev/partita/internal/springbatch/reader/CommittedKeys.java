package dev.partita.internal.springbatch.reader;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** One candidate key's hashes of the items that have committed, and which of them a resumed reader has given again. */
final class CommittedKeys {

    /** Set in a stored hash if its item was filtered or skipped, and so may still be in a shrinking input. */
    static final long UNWRITTEN = 1;

    /** So many keys that have not committed are kept, to see whether one of them comes twice. */
    private static final int MAX_NEW_KEYS = 10_000;

    private final Set<Long> newKeys = new HashSet<>();
    private final long[] hashes;
    private final BitSet returned = new BitSet();
    private final int distinct;

    private int returnedCount;
    private boolean writtenOneReturned;
    private boolean cameTwice;

    /** Takes the array over, and sorts it. */
    CommittedKeys(long[] hashes) {
        Arrays.sort(hashes);
        this.hashes = hashes;
        int count = 0;
        for (int index = 0; index < hashes.length; index++) {
            count += index == 0 || !isSame(hashes[index], hashes[index - 1]) ? 1 : 0;
        }
        this.distinct = count;
    }

    /** Notes that the reader has given this key. Tells whether a committed item had it, and had not returned yet. */
    boolean take(long hash) {
        int first = firstPlaceOf(hash);
        int place = returned.nextClearBit(first);
        if (place >= hashes.length || !isSame(hashes[place], hash)) {
            boolean hasCommitted = first < hashes.length && isSame(hashes[first], hash);
            cameTwice = cameTwice || hasCommitted || newKeys.contains(hash);
            if (!cameTwice && newKeys.size() < MAX_NEW_KEYS) {
                newKeys.add(hash);
            }
            return false;
        }
        returned.set(place);
        returnedCount++;
        writtenOneReturned |= (hashes[place] & UNWRITTEN) == 0;
        return true;
    }

    boolean contains(long hash) {
        int first = firstPlaceOf(hash);
        return first < hashes.length && isSame(hashes[first], hash);
    }

    /** Tells whether an item with this key has been written, and not only filtered or skipped. */
    boolean containsWritten(long hash) {
        return Arrays.binarySearch(hashes, hash & ~UNWRITTEN) >= 0;
    }

    int size() {
        return hashes.length;
    }

    int distinct() {
        return distinct;
    }

    int returned() {
        return returnedCount;
    }

    /** Tells whether no two committed items have the same key. */
    boolean hasNoDuplicates() {
        return distinct == hashes.length;
    }

    /** Tells whether no key has been seen on two items, committed or not. */
    boolean seemsUnique() {
        return hasNoDuplicates() && !cameTwice;
    }

    boolean onlyUnwrittenReturned() {
        return !writtenOneReturned;
    }

    private int firstPlaceOf(long hash) {
        long lowest = hash & ~UNWRITTEN;
        int low = 0;
        int high = hashes.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (hashes[middle] < lowest) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static boolean isSame(long one, long other) {
        return (one | UNWRITTEN) == (other | UNWRITTEN);
    }
}
