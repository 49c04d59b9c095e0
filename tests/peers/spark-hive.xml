<?xml version="1.0" encoding="UTF-8"?>
<!-- Spark SQL, and with it Hive 2.3's metastore, client and SerDes. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.ladle</groupId>
  <artifactId>spark-hive</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.12</artifactId>
      <version>3.5.7</version>
    </dependency>
    <!-- Maven would pick Avro's, which is too old for Spark's. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.15.2</version>
    </dependency>
  </dependencies>
</project>
