<?xml version="1.0" encoding="UTF-8"?>
<job xmlns="http://xmlns.jcp.org/xml/ns/javaee" id="sequence" version="1.0">
  <properties>
    <property name="tag" value="#{jobParameters['tag']}"/>
  </properties>
  <step id="first" next="second">
    <batchlet ref="probeBatchlet">
      <properties>
        <property name="number" value="first"/>
      </properties>
    </batchlet>
  </step>
  <step id="third" start-limit="1">
    <batchlet ref="probeBatchlet">
      <properties>
        <property name="number" value="third"/>
      </properties>
    </batchlet>
  </step>
  <step id="second" next="third">
    <listeners>
      <listener ref="dev.partita.system.jakarta.ChunkProbes$ChunkEvents"/>
      <listener ref="dev.partita.system.jakarta.ChunkProbes$ReadEvents"/>
    </listeners>
    <chunk item-count="#{jobParameters['chunk']}?:2;">
      <reader ref="dev.partita.system.jakarta.ChunkProbes$Letters"/>
      <processor ref="dev.partita.system.jakarta.ChunkProbes$Letters"/>
      <writer ref="dev.partita.system.jakarta.ChunkProbes$Printer"/>
    </chunk>
  </step>
</job>
