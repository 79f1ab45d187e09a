package dev.partita.manager.internal.event;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | ''       | run.late   | url must look like
            ftp://example.com              | ''       | run.late   | url must look like
            https://me:hidden@example.com/ | ''       | run.late   | url must look like
            https://example.com/hidden     | hidden!! | run.late   | secret must be Base64
            https://example.com/hidden     | ''       | run.faild  | events is [run.faild], but the types are
            """)
    void aWrongSettingIsNamedAndItsSecretsAreNot(String url, String secret, String type, String error) {
        assertThatThrownBy(() -> new Webhook("pager", new WebhookProperties.Settings(url, secret, List.of(type))))
                .hasMessageStartingWith("partita.webhooks.pager." + error)
                .hasMessageNotContaining("hidden");
    }
}
