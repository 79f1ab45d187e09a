package dev.partita.internal.standalone;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationProvider;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.core.Authentication;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.authentication.WebAuthenticationDetails;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.StringUtils;

/**
 * Checks passwords, and slows down guessing. After five wrong ones for a name from one address, that pair must wait before
 * its next try, twice as long each time. Other addresses, and logins that exist already, are not affected.
 */
final class SlowPasswordCheck implements AuthenticationProvider {
    private static final int FREE_FAILURES = 5;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration MEMORY = Duration.ofMinutes(15);

    static final class TooSoonException extends LockedException {
        private final long seconds;

        TooSoonException(long seconds) {
            super("Too many wrong passwords. Try again in %d s".formatted(seconds));
            this.seconds = seconds;
        }

        long seconds() {
            return seconds;
        }
    }

    private static final class Failures {
        private int count;
        private Instant last = Instant.EPOCH;

        /** One try at a time, or guesses that come together would all pass before the first is counted. */
        synchronized @Nullable Authentication afterWait(Supplier<@Nullable Authentication> check) {
            requireWaitOver();
            try {
                return check.get();
            } catch (BadCredentialsException e) {
                count = last.plus(MEMORY).isBefore(Instant.now()) ? 1 : count + 1;
                last = Instant.now();
                throw e;
            }
        }

        private void requireWaitOver() {
            long wait = Math.min(LONGEST_WAIT.toSeconds(), (long) Math.pow(2, count - FREE_FAILURES));
            Duration left = Duration.between(Instant.now(), last.plusSeconds(wait));
            if (count >= FREE_FAILURES && !left.isNegative()) {
                throw new TooSoonException(left.toSeconds() + 1);
            }
        }
    }

    private final InMemoryUserDetailsManager users;
    private final AuthenticationProvider passwords;
    private final ConcurrentLruCache<List<String>, Failures> ofKnownNames = newCache();

    /** Apart, so that made-up names cannot push a known one out. */
    private final ConcurrentLruCache<List<String>, Failures> ofOtherNames = newCache();

    SlowPasswordCheck(InMemoryUserDetailsManager users) {
        this.users = users;
        this.passwords = new DaoAuthenticationProvider(users);
    }

    @Override
    public @Nullable Authentication authenticate(Authentication attempt) {
        String address = attempt.getDetails() instanceof WebAuthenticationDetails web
                ? String.valueOf(web.getRemoteAddress())
                : "";
        String name = StringUtils.truncate(attempt.getName().toLowerCase(Locale.ROOT), 200);
        return (users.userExists(attempt.getName()) ? ofKnownNames : ofOtherNames)
                .get(List.of(address, name))
                .afterWait(() -> passwords.authenticate(attempt));
    }

    private static ConcurrentLruCache<List<String>, Failures> newCache() {
        return new ConcurrentLruCache<>(10_000, key -> new Failures());
    }

    @Override
    public boolean supports(Class<?> type) {
        return passwords.supports(type);
    }
}
