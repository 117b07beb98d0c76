<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quern</groupId>
    <artifactId>quern</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>migration</artifactId>
  <description>Converts SQL to metric views, compares tables with views, and reads query logs</description>

  <dependencies>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>materializer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>${commons-csv.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>connector-duckdb</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>connector-postgres</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>connector-trino</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>connector-testing</artifactId>
    </dependency>
  </dependencies>
</project>
