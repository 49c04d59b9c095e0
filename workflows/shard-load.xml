<?xml version="1.0" encoding="UTF-8"?>
<!--
  Reloads a table into the partitions shard=0, shard=1 and so on. The _SUCCESS above them is the done flag.
-->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="shard-load">
  <parameters>
    <property><name>appPath</name></property>
    <property><name>targetDir</name></property>
  </parameters>

  <global>
    <resource-manager>${resourceManager}</resource-manager>
    <name-node>${nameNode}</name-node>
  </global>

  <start to="clear-done-flag"/>

  <action name="clear-done-flag">
    <fs>
      <delete path="${targetDir}/_SUCCESS"/>
    </fs>
    <ok to="shards"/>
    <error to="fail"/>
  </action>

  <action name="shards">
    <sub-workflow>
      <app-path>${appPath}/workflows/shard.xml</app-path>
      <propagate-configuration/>
      <configuration>
        <property><name>shard</name><value>0</value></property>
      </configuration>
    </sub-workflow>
    <ok to="set-done-flag"/>
    <error to="fail"/>
  </action>

  <action name="set-done-flag">
    <fs>
      <touchz path="${targetDir}/_SUCCESS"/>
    </fs>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
