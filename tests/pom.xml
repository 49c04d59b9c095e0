<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ladle</groupId>
    <artifactId>ladle-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ladle-tests</artifactId>
  <name>Ladle end-to-end tests</name>
  <description>Runs the packaged product on the sandbox, against real databases.</description>

  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>ladle-sandbox</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>ladle-sharelib</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>${postgresql.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-client</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <version>3.5.9</version>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Sqoop is a peer that runs in a JVM of its own, so its libraries stay off the tests' class path. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>sqoop</id>
            <phase>process-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/sqoop</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.apache.sqoop</groupId><artifactId>sqoop</artifactId><version>1.4.7</version><classifier>hadoop260</classifier></artifactItem>
                <artifactItem><groupId>commons-lang</groupId><artifactId>commons-lang</artifactId><version>2.6</version></artifactItem>
                <artifactItem><groupId>org.apache.avro</groupId><artifactId>avro</artifactId><version>1.8.1</version></artifactItem>
                <artifactItem><groupId>org.apache.avro</groupId><artifactId>avro-mapred</artifactId><version>1.8.1</version><classifier>hadoop2</classifier></artifactItem>
                <artifactItem><groupId>org.codehaus.jackson</groupId><artifactId>jackson-core-asl</artifactId><version>1.9.13</version></artifactItem>
                <artifactItem><groupId>org.codehaus.jackson</groupId><artifactId>jackson-mapper-asl</artifactId><version>1.9.13</version></artifactItem>
                <artifactItem><groupId>com.thoughtworks.paranamer</groupId><artifactId>paranamer</artifactId><version>2.7</version></artifactItem>
                <artifactItem><groupId>org.kitesdk</groupId><artifactId>kite-data-core</artifactId><version>1.1.0</version></artifactItem>
                <artifactItem><groupId>org.kitesdk</groupId><artifactId>kite-data-mapreduce</artifactId><version>1.1.0</version></artifactItem>
                <artifactItem><groupId>org.kitesdk</groupId><artifactId>kite-hadoop-compatibility</artifactId><version>1.1.0</version></artifactItem>
                <artifactItem><groupId>com.twitter</groupId><artifactId>parquet-avro</artifactId><version>1.6.0</version></artifactItem>
                <artifactItem><groupId>com.twitter</groupId><artifactId>parquet-hadoop-bundle</artifactId><version>1.6.0</version></artifactItem>
                <artifactItem><groupId>org.xerial.snappy</groupId><artifactId>snappy-java</artifactId><version>1.1.10.5</version></artifactItem>
                <artifactItem><groupId>org.json</groupId><artifactId>json</artifactId><version>20090211</version></artifactItem>
                <artifactItem><groupId>hsqldb</groupId><artifactId>hsqldb</artifactId><version>1.8.0.10</version></artifactItem>
                <artifactItem><groupId>com.mysql</groupId><artifactId>mysql-connector-j</artifactId><version>9.4.0</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <ladle.home>${maven.multiModuleProjectDirectory}</ladle.home>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- These tests need the other modules packaged, so they run in `verify`. -->
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
