<?xml version="1.0" encoding="UTF-8"?>
<!-- Imports the next chunk of a table on a schedule. Settings are in job.properties. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="chunked-import" frequency="${frequency}"
                 start="${start}" end="${end}" timezone="${timezone}">
  <parameters>
    <property><name>appPath</name></property>
    <property><name>frequency</name></property>
  </parameters>

  <!-- One run at a time, so that a chunk is processed before the next is taken. -->
  <controls>
    <timeout>-1</timeout>
    <concurrency>1</concurrency>
    <execution>FIFO</execution>
  </controls>

  <action>
    <workflow>
      <app-path>${appPath}/workflows/chunked-import.xml</app-path>
    </workflow>
  </action>
</coordinator-app>
