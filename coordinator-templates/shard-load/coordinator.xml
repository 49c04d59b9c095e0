<?xml version="1.0" encoding="UTF-8"?>
<!-- Reloads a table, divided by its key, on a schedule. Settings are in job.properties. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="shard-load" frequency="${frequency}"
                 start="${start}" end="${end}" timezone="${timezone}">
  <parameters>
    <property><name>appPath</name></property>
    <property><name>frequency</name></property>
  </parameters>

  <!-- One run at a time, since each replaces the same directories. -->
  <controls>
    <timeout>-1</timeout>
    <concurrency>1</concurrency>
    <execution>FIFO</execution>
  </controls>

  <action>
    <workflow>
      <app-path>${appPath}/workflows/shard-load.xml</app-path>
    </workflow>
  </action>
</coordinator-app>
