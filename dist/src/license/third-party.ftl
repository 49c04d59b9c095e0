Libraries in this archive

Each is inside sharelib/ladle.jar, or is a jar of its own in sharelib/ or hadoop/. The directory libraries/ holds the
licences and notices that they carry, and common/ the texts of the Apache, CDDL, Eclipse and LGPL licences, which some
only name. Their source code and their licences are at the addresses below.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as license>
  Licence: ${license.name!"unnamed"}<#if license.url??> (${license.url})</#if>
</#list>
</#list>
