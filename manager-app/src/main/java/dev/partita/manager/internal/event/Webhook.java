package dev.partita.manager.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.util.Assert;

/** Posts events as the Standard Webhooks specification has it. A URL may hold a secret, so no message shows it. */
final class Webhook implements Receiver {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final String HMAC = "HmacSHA256";

    private final String name;
    private final URI url;
    private final byte[] key;
    private final List<String> types;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Webhook(String name, WebhookProperties.Settings settings) {
        String setting = "partita.webhooks." + name;
        Assert.isTrue(name.matches("[\\w-]+"), setting + " must have a name of letters, digits, '-' and '_'");
        Assert.isTrue(
                settings.url().matches("https?://[\\w.:\\[\\]-]+([/?][!-~&&[^\"<>\\\\^`{|}]]*)?"),
                setting + ".url must look like https://host/path, with no login in it");
        Assert.isTrue(
                ALL_TYPES.containsAll(settings.events()),
                "%s.events is %s, but the types are %s".formatted(setting, settings.events(), ALL_TYPES));
        this.name = name;
        this.url = URI.create(settings.url());
        this.types = settings.events().isEmpty()
                ? ALL_TYPES
                : settings.events().stream().sorted().toList();
        try {
            this.key = Base64.getDecoder().decode(settings.secret().replaceFirst("^whsec_", ""));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    setting + ".secret must be Base64, as `openssl rand -base64 32` prints it", e);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<String> types() {
        return types;
    }

    @Override
    public void deliver(EventTable.Delivery delivery) throws Exception {
        String id = delivery.eventId().toString();
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .header("webhook-id", id)
                .header("webhook-timestamp", timestamp)
                .POST(HttpRequest.BodyPublishers.ofString(delivery.payload()));
        if (key.length > 0) {
            request.header("webhook-signature", "v1," + sign(id + "." + timestamp + "." + delivery.payload()));
        }
        // The request's own timeout would not cover an answer whose body never ends.
        var answer = http.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
        try {
            int status = answer.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).statusCode();
            if (status / 100 != 2) {
                throw new IOException("The receiver answered with HTTP " + status);
            }
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("No answer within %d s".formatted(TIMEOUT.toSeconds()));
        } finally {
            answer.cancel(true);
        }
    }

    private String sign(String content) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(HMAC);
        mac.init(new SecretKeySpec(key, HMAC));
        return Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
    }
}
