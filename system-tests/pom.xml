<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.partita</groupId>
    <artifactId>partita-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>partita-system-tests</artifactId>
  <name>Partita system tests</name>
  <description>Tests of whole clusters, the chaos drill and the benchmark; not published</description>

  <dependencies>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-manager</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-worker</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-jobs</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-test-kit</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
