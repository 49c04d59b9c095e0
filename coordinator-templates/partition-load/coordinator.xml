<?xml version="1.0" encoding="UTF-8"?>
<!-- Imports each day or hour once it is over. Settings are in job.properties. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="partition-load" frequency="${period eq 'hour' ? coord:hours(1) : coord:days(1)}"
                 start="${start}" end="${end}" timezone="${timezone}">
  <parameters>
    <property><name>appPath</name></property>
    <property><name>period</name><value>day</value></property>
    <property><name>concurrency</name><value>1</value></property>
  </parameters>

  <!-- FIFO with no timeout: the other choices skip late runs, which would leave holes. -->
  <controls>
    <timeout>-1</timeout>
    <concurrency>${concurrency}</concurrency>
    <execution>FIFO</execution>
  </controls>

  <action>
    <workflow>
      <app-path>${appPath}/workflows/partition-load.xml</app-path>
      <configuration>
        <property><name>nominalTime</name><value>${coord:nominalTime()}</value></property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
