<?xml version="1.0" encoding="UTF-8"?>
<job id="branches" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <split id="both" next="publish">
    <flow id="checking">
      <step id="check">
        <batchlet ref="dev.partita.system.jakarta.BranchesIT$Note"/>
        <stop on="#{jobParameters['stopOn']}" restart="publish"/>
      </step>
    </flow>
    <flow id="loading">
      <step id="prepare" next="ready"><batchlet ref="dev.partita.system.jakarta.BranchesIT$Note"/></step>
      <decision id="ready" ref="dev.partita.system.jakarta.BranchesIT$Note"><next on="*" to="load"/></decision>
      <step id="load"><batchlet ref="dev.partita.system.jakarta.BranchesIT$Note"/></step>
    </flow>
  </split>
  <step id="publish"><batchlet ref="dev.partita.system.jakarta.BranchesIT$Note"/></step>
</job>
