<?xml version="1.0" encoding="UTF-8"?>
<job id="faults" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <step id="load">
    <listeners><listener ref="dev.partita.system.jakarta.FaultyItems$Rejects"/></listeners>
    <chunk item-count="#{jobParameters['size']}" skip-limit="#{jobParameters['skips']}" retry-limit="50">
      <reader ref="dev.partita.system.jakarta.FaultyItems$Reader"/>
      <processor ref="dev.partita.system.jakarta.FaultyItems$Processor"/>
      <writer ref="dev.partita.system.jakarta.FaultyItems$Writer"/>
      <skippable-exception-classes>
        <include class="java.lang.IllegalArgumentException"/>
        <include class="org.springframework.dao.DataIntegrityViolationException"/>
      </skippable-exception-classes>
      <retryable-exception-classes>
        <include class="java.io.IOException"/>
        <include class="java.lang.NumberFormatException"/>
      </retryable-exception-classes>
      <no-rollback-exception-classes><include class="java.io.EOFException"/></no-rollback-exception-classes>
    </chunk>
    <partition>
      <plan partitions="2"/>
      <collector ref="dev.partita.system.jakarta.FaultyItems$Collector"/>
      <analyzer ref="dev.partita.system.jakarta.FaultyItems$Analyzer"/>
    </partition>
    <stop on="FAILED" exit-status="TOO_MANY_SKIPS"/>
    <next on="*" to="enough"/>
  </step>
  <decision id="enough" ref="dev.partita.system.jakarta.FaultyItems$Total">
    <end on="*"/>
  </decision>
</job>
