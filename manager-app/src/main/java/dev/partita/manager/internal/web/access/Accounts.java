package dev.partita.manager.internal.web.access;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.token.Sha512DigestUtils;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.security.crypto.bcrypt.BCrypt;
import org.springframework.util.ConcurrentLruCache;

/** Asks the application's {@link UserDetailsService} beans whether the account behind a login has changed. */
final class Accounts {
    private static final Logger log = LoggerFactory.getLogger(Accounts.class);
    private static final int SALT_LENGTH = 29;
    private static final int BCRYPT_MAX_BYTES = 72;

    /**
     * An account at one moment. It is stored with the session, so its hash is a slow one.
     *
     * @param service the name of the bean that has the account
     * @param hash of its authorities and its state, and of its password if {@code withPassword}
     */
    record Fingerprint(String service, boolean withPassword, String hash) {}

    enum State {
        UNCHANGED,
        CHANGED,
        UNKNOWN
    }

    private record Salted(String salt, String digest) {}

    private final ListableBeanFactory beans;
    private final BootUser bootUser;
    private final String salt = BCrypt.gensalt();
    private final ConcurrentLruCache<Salted, String> hashes =
            new ConcurrentLruCache<>(1_000, key -> BCrypt.hashpw(key.digest(), key.salt()));

    Accounts(ListableBeanFactory beans, BootUser bootUser) {
        this.beans = beans;
        this.bootUser = bootUser;
    }

    /**
     * Returns nothing unless a service has an account with this login's name and authorities.
     *
     * @param justLoggedIn whether the account's present password is known to be the one that was given
     */
    Optional<Fingerprint> fingerprintOf(Authentication login, boolean justLoggedIn) {
        if (!(login.getPrincipal() instanceof UserDetails principal)) {
            return Optional.empty();
        }
        for (String service : beans.getBeanNamesForType(UserDetailsService.class)) {
            try {
                UserDetails account = load(service, login);
                if (stateOf(account).equals(stateOf(principal))) {
                    // Some services have no password, and some hash it anew for each call.
                    boolean withPassword = justLoggedIn
                            && passwordOf(account) != null
                            && Objects.equals(passwordOf(account), passwordOf(load(service, login)));
                    return Optional.of(new Fingerprint(service, withPassword, hashOf(account, withPassword, salt)));
                }
            } catch (RuntimeException e) {
                log.debug("The bean '{}' has no account for '{}'", service, login.getName(), e);
            }
        }
        return Optional.empty();
    }

    State compare(Authentication login, Fingerprint earlier) {
        if (!beans.containsBean(earlier.service())) {
            return State.CHANGED;
        }
        try {
            String hash = hashOf(
                    load(earlier.service(), login),
                    earlier.withPassword(),
                    earlier.hash().substring(0, SALT_LENGTH));
            if (!hash.equals(earlier.hash())) {
                return State.CHANGED;
            }
            return earlier.withPassword() ? State.UNCHANGED : State.UNKNOWN;
        } catch (UsernameNotFoundException deleted) {
            return State.CHANGED;
        } catch (RuntimeException e) {
            log.warn("Could not ask the bean '{}' about '{}': {}", earlier.service(), login.getName(), e.toString());
            return State.UNKNOWN;
        }
    }

    private UserDetails load(String service, Authentication login) {
        return beans.getBean(service, UserDetailsService.class).loadUserByUsername(login.getName());
    }

    private @Nullable String passwordOf(UserDetails account) {
        return bootUser.passwordOf(account).orElse(account.getPassword());
    }

    private static List<Object> stateOf(UserDetails account) {
        return List.of(
                account.getUsername(),
                new TreeSet<>(AuthorityUtils.authorityListToSet(account.getAuthorities())),
                account.isEnabled(),
                account.isAccountNonLocked(),
                account.isAccountNonExpired(),
                account.isCredentialsNonExpired());
    }

    /** BCrypt takes only a short text, so it is given a digest. */
    private String hashOf(UserDetails account, boolean withPassword, String salt) {
        String all = stateOf(account) + (withPassword ? passwordOf(account) : "");
        return hashes.get(new Salted(salt, Sha512DigestUtils.shaHex(all).substring(0, BCRYPT_MAX_BYTES)));
    }
}
