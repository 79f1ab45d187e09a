<?xml version="1.0" encoding="UTF-8"?>
<job xmlns="https://jakarta.ee/xml/ns/jakartaee" id="jakartaRehearsal" version="2.0">
  <properties>
    <property name="tag" value="#{jobParameters['tag']}"/>
  </properties>
  <step id="rehearse">
    <properties>
      <property name="partition" value="#{partitionPlan['number']}"/>
    </properties>
    <chunk item-count="10">
      <reader ref="dev.partita.system.jakarta.RehearsalArtifacts$Reader">
        <properties>
          <property name="items" value="#{jobParameters['items']}"/>
        </properties>
      </reader>
      <writer ref="dev.partita.system.jakarta.RehearsalArtifacts$Writer"/>
    </chunk>
    <partition>
      <plan partitions="2">
        <properties partition="0">
          <property name="number" value="0"/>
        </properties>
        <properties partition="1">
          <property name="number" value="1"/>
        </properties>
      </plan>
      <collector ref="dev.partita.system.jakarta.RehearsalArtifacts$Collector"/>
      <analyzer ref="dev.partita.system.jakarta.RehearsalArtifacts$Analyzer"/>
    </partition>
  </step>
</job>
