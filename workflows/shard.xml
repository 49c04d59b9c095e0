<?xml version="1.0" encoding="UTF-8"?>
<!--
  Imports shard n, then calls itself for shards 2n+1 and 2n+2. A workflow cannot loop, and Oozie limits how deep
  sub-workflows nest; this way a thousand shards are ten deep.
  An element that comes out empty is left out, so the properties read with wf:conf are optional.
-->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="shard">
  <parameters>
    <property><name>appPath</name></property>
    <property><name>jdbcUrl</name></property>
    <property><name>table</name></property>
    <property><name>targetDir</name></property>
    <property><name>shards</name></property>
    <property><name>shardOfRow</name></property>
    <property><name>shard</name></property>
    <property><name>format</name><value>text</value></property>
  </parameters>

  <global>
    <resource-manager>${resourceManager}</resource-manager>
    <name-node>${nameNode}</name-node>
  </global>

  <start to="load"/>

  <action name="load" retry-max="3" retry-interval="1">
    <ladle xmlns="uri:oozie:ladle-action:1.0">
      <import>
        <connect>${jdbcUrl}</connect>
        <username>${wf:conf('username')}</username>
        <password-file>${wf:conf('passwordFile')}</password-file>
        <password-alias>${wf:conf('passwordAlias')}</password-alias>
        <table>${table}</table>
        <columns>${wf:conf('columns')}</columns>
        <where>(${shardOfRow}) = ${shard}</where>
        <target-dir>${targetDir}/shard=${shard}</target-dir>
        <delete-target-dir/>
        <num-mappers>${wf:conf('mappers')}</num-mappers>
        <run-on>${wf:conf('runOn')}</run-on>
        <arg>--as-${format}file</arg>
      </import>
    </ladle>
    <ok to="has-first"/>
    <error to="fail"/>
  </action>

  <decision name="has-first">
    <switch>
      <case to="first">${shard * 2 + 1 lt shards}</case>
      <default to="end"/>
    </switch>
  </decision>

  <action name="first">
    <sub-workflow>
      <app-path>${appPath}/workflows/shard.xml</app-path>
      <propagate-configuration/>
      <configuration>
        <property><name>shard</name><value>${shard * 2 + 1}</value></property>
      </configuration>
    </sub-workflow>
    <ok to="has-second"/>
    <error to="fail"/>
  </action>

  <decision name="has-second">
    <switch>
      <case to="second">${shard * 2 + 2 lt shards}</case>
      <default to="end"/>
    </switch>
  </decision>

  <action name="second">
    <sub-workflow>
      <app-path>${appPath}/workflows/shard.xml</app-path>
      <propagate-configuration/>
      <configuration>
        <property><name>shard</name><value>${shard * 2 + 2}</value></property>
      </configuration>
    </sub-workflow>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
