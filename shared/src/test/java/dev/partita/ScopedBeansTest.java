package dev.partita;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.partitioners.FileRangePartitioner;
import dev.partita.partitioners.FileRangeReader;
import dev.partita.partitioners.IdRangePartitioner;
import java.lang.reflect.Modifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;

/** {@code @StepScope} and {@code @JobScope} subclass the type that a bean method declares. */
class ScopedBeansTest {

    @ParameterizedTest
    @ValueSource(
            classes = {
                FileRangeReader.class,
                FileRangePartitioner.class,
                IdRangePartitioner.class,
                TypedParameters.class
            })
    void aClassProxyCanStandForIt(Class<?> type) {
        ProxyFactory proxy = new ProxyFactory();
        proxy.setTargetClass(type);
        proxy.setProxyTargetClass(true);

        assertThat(proxy.getProxy()).isInstanceOf(type);
        assertThat(type.getDeclaredMethods()).noneMatch(method -> Modifier.isFinal(method.getModifiers()));
    }
}
