<?xml version="1.0" encoding="UTF-8"?>
<!--
  Imports the last day or hour that had ended at nominalTime into a partition of its own. A rerun replaces the
  partition, which keeps its old rows until the new ones are complete. Its _SUCCESS is the done flag.
  An element that comes out empty is left out, so the properties read with wf:conf are optional.
-->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="partition-load">
  <parameters>
    <property><name>jdbcUrl</name></property>
    <property><name>table</name></property>
    <property><name>targetDir</name></property>
    <property><name>window</name></property>
    <property><name>nominalTime</name></property>
    <property><name>timezone</name></property>
    <property><name>period</name><value>day</value></property>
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
        <where>${ladle:window(window, nominalTime, timezone, period)}</where>
        <target-dir>${targetDir}/${ladle:partition(nominalTime, timezone, period)}</target-dir>
        <delete-target-dir/>
        <num-mappers>${wf:conf('mappers')}</num-mappers>
        <run-on>${wf:conf('runOn')}</run-on>
        <arg>--as-${format}file</arg>
      </import>
    </ladle>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
