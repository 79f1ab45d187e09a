<?xml version="1.0" encoding="UTF-8"?>
<job xmlns="https://jakarta.ee/xml/ns/jakartaee" id="probe" version="2.0">
  <properties>
    <property name="tag" value="#{jobParameters['tag']}"/>
  </properties>
  <listeners>
    <listener ref="dev.partita.system.jakarta.Probes$Manager"/>
  </listeners>
  <step id="only">
    <listeners>
      <listener ref="dev.partita.system.jakarta.Probes$Manager"/>
    </listeners>
    <batchlet ref="probeBatchlet">
      <properties>
        <property name="number" value="#{partitionPlan['number']}"/>
        <property name="exit" value="#{jobParameters['exit']}"/>
      </properties>
    </batchlet>
    <partition>
      <mapper ref="dev.partita.system.jakarta.Probes$Mapper">
        <properties>
          <property name="count" value="#{jobParameters['count']}?:2;"/>
          <property name="threads" value="#{jobParameters['threads']}"/>
          <property name="override" value="#{jobParameters['override']}"/>
          <property name="mistake" value="#{jobParameters['mistake']}"/>
        </properties>
      </mapper>
      <collector ref="dev.partita.system.jakarta.Probes$Collector"/>
      <analyzer ref="dev.partita.system.jakarta.Probes$Manager"/>
      <reducer ref="dev.partita.system.jakarta.Probes$Manager"/>
    </partition>
  </step>
</job>
