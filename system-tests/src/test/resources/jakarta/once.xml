<?xml version="1.0" encoding="UTF-8"?>
<job xmlns="https://jakarta.ee/xml/ns/jakartaee" id="once" version="2.0" restartable="false">
  <properties>
    <property name="tag" value="#{jobParameters['tag']}"/>
  </properties>
  <step id="only">
    <batchlet ref="probeBatchlet">
      <properties>
        <property name="number" value="once"/>
      </properties>
    </batchlet>
  </step>
</job>
