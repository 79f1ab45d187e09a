<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.partita</groupId>
    <artifactId>partita-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>partita-jakarta-tck</artifactId>
  <name>Partita under the Jakarta Batch TCK</name>
  <description>Runs the TCK's Java SE suite; not published</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-manager</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-worker</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-jakarta-batch</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.partita</groupId>
      <artifactId>partita-test-kit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.batch</groupId>
      <artifactId>com.ibm.jbatch.tck</artifactId>
      <version>2.1.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <dependenciesToScan>jakarta.batch:com.ibm.jbatch.tck</dependenciesToScan>
          <includes>**/tests/jslxml/*Tests.java</includes>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <systemPropertyVariables>
            <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
