<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ladle</groupId>
    <artifactId>ladle-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ladle-dist</artifactId>
  <packaging>pom</packaging>
  <name>Ladle archive</name>
  <description>The one archive that users install.</description>

  <properties>
    <license.plugin.version>2.5.0</license.plugin.version>
    <licenses.directory>${project.build.directory}/licenses</licenses.directory>
  </properties>

  <!-- The archive takes its jars from the other modules' directories. These are for the list of licences, and a test compares the two. -->
  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>ladle-sharelib</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>ladle-action</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
      <version>${hadoop.version}</version>
      <exclusions>
        <!-- It names no licence, and only servers use it. The archive leaves it out. -->
        <exclusion><groupId>javax.servlet.jsp</groupId><artifactId>jsp-api</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>ladle-${project.version}</finalName>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
        <version>${license.plugin.version}</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>add-third-party</goal>
            </goals>
            <configuration>
              <acceptPomPackaging>true</acceptPomPackaging>
              <force>true</force>
              <includedScopes>compile,runtime</includedScopes>
              <excludedGroups>io\.ladle</excludedGroups>
              <excludeTransitiveDependencies>false</excludeTransitiveDependencies>
              <failOnMissing>true</failOnMissing>
              <fileTemplate>${project.basedir}/src/license/third-party.ftl</fileTemplate>
              <outputDirectory>${licenses.directory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <silent>true</silent>
        </configuration>
        <executions>
          <execution>
            <id>licences-inside-libraries</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>io.ladle</excludeGroupIds>
              <includes>%regex[(?i)(META-INF/)?(licen[sc]es/.*|[^/]*(licen[sc]e|notice|copying|about)[^/]*)]</includes>
              <excludes>**/*.class</excludes>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
              <outputDirectory>${licenses.directory}/libraries</outputDirectory>
            </configuration>
          </execution>
          <!-- Some libraries name a common licence and do not hold its text. -->
          <execution>
            <id>common-licences</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.codehaus.mojo</groupId>
                  <artifactId>license-maven-plugin</artifactId>
                  <version>${license.plugin.version}</version>
                </artifactItem>
              </artifactItems>
              <includes>**/apache_v2/license.txt,**/cddl_v1/license.txt,**/epl_only_v1/license.txt,**/lgpl_v2_1/license.txt</includes>
              <outputDirectory>${project.build.directory}/common-licenses</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/archive.xml</descriptor>
              </descriptors>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
