<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.partita</groupId>
    <artifactId>partita-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>partita-example-jobs</artifactId>
  <name>Partita example jobs</name>
  <description>The jobs of own-application as a jar for the ready-made apps, which "demo close" runs; not published</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-shared</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>partita-example-jobs</finalName>
    <sourceDirectory>own-application/src/main/java</sourceDirectory>
  </build>
</project>
