#!/bin/sh
# The java that containers run. Short jobs spend most of their time starting JVMs, so each kind of container
# gets a class-data archive. An archive works only if its jars come first on the class path.
case "$*" in
  *.LauncherAM*) kind=launcher ;;
  *.MRAppMaster*) kind=master ;;
  *.YarnChild*) kind=task ;;
  *) exec @java@ "$@" ;;
esac
if [ -f @archives@/$kind.jsa ]; then
  set -- -XX:SharedArchiveFile=@archives@/$kind.jsa "$@"
else
  set -- -XX:DumpLoadedClassList=@samples@/$kind.$$ "$@"
fi
case "$*" in
  *-XX:+Use*GC*) ;;
  *) set -- -XX:+UseSerialGC "$@" ;;
esac
# A master moves no rows, so it gains nothing from the optimizing compiler.
[ $kind = master ] && set -- -XX:TieredStopAtLevel=1 "$@"
CLASSPATH=@classpath@:$CLASSPATH exec @java@ -Xlog:disable "$@"
