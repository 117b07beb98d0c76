#!/usr/bin/env bash
# Fuzzes one of Quern's own parsers with Jazzer, going on after each finding.
#   scripts/fuzz.sh wire|sql|yaml [SECONDS]
# The corpus, the log and the input of each finding are kept in target/fuzz/TARGET. FUZZ_CLASSPATH
# names classes that are built already, Jazzer's included.
set -euo pipefail
cd "$(dirname "$0")/.."

case ${1:-} in
  wire) class=dev.quern.bi.wire.WireFuzzer ;;
  sql) class=dev.quern.server.fuzz.SqlFuzzer ;;
  yaml) class=dev.quern.server.fuzz.YamlFuzzer ;;
  *) echo "usage: $0 wire|sql|yaml [SECONDS]" >&2 && exit 2 ;;
esac
work=$PWD/target/fuzz/$1
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

if [[ -z ${FUZZ_CLASSPATH:-} ]]; then
  ./mvnw -B -ntp -q -Dquick -DskipTests -pl metric-server -am package
  for artifact in jazzer jazzer-api; do
    ./mvnw -B -ntp -q -N org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
      -Dartifact=com.code-intelligence:$artifact:0.30.0 -DoutputDirectory=target/fuzz/lib
  done
  lib=metric-server/target/quarkus-app/lib
  FUZZ_CLASSPATH="bi-adapters/target/test-classes:metric-server/target/test-classes:$lib/../app/*:$lib/main/*:$lib/boot/*:target/fuzz/lib/*"
fi

mkdir -p "$work"/{corpus,findings,project}
"$java" -cp "$FUZZ_CLASSPATH" "$class" "$work/corpus"
sort -u scripts/fuzz/{values,sql,"$1"}.dict >"$work/dict"
: >"$work/log"

# A hang ends Jazzer, so it is started again for the time that is left. The hook that is off would
# report every pattern that a query gives to regexp_like.
end=$((SECONDS + ${2:-600}))
while ((SECONDS < end)); do
  "$java" -Xmx512m -XX:+UseSerialGC -XX:-OmitStackTraceInFastThrow -cp "$FUZZ_CLASSPATH" \
    com.code_intelligence.jazzer.Jazzer --target_class="$class" --target_args="$work/project" \
    --instrumentation_includes='dev.quern.**' --keep_going=0 --reproducer_path="$work/findings" \
    --custom_hook_includes='dev.quern.**' \
    --disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection \
    -dict="$work/dict" -max_len=4096 -timeout=25 -max_total_time=$((end - SECONDS)) \
    -print_final_stats=1 -artifact_prefix="$work/findings/" "$work/corpus" >>"$work/log" 2>&1 || true
done

runs=$(awk '/^stat::number_of_executed_units/ { runs += $2 } END { print runs + 0 }' "$work/log")
findings=$(grep -cE '^== Java Exception|ERROR: libFuzzer' "$work/log" || true)
echo "$runs executions, $findings findings; see $work/log"
((runs > 0 && findings == 0))
