#!/usr/bin/env bash
# A throwaway one-node Trino on loopback, with no sign-in. Its catalogs are iceberg (writable, on
# local files), tpch and memory. Needs Linux, curl and a JDK 24 or newer; Maven fetches the server.
#
#   scripts/trino.sh start       prints its JDBC URL; TRINO_PORT sets the port (18080)
#   scripts/trino.sh sql FILE    runs the statements of a file, each of which ends a line with ';'
#   scripts/trino.sh stop        deletes its tables too
set -euo pipefail

version=476
sha256=cfd5accde17e8ebd251eeeb78aed1f490e77bb3a164d95a0f454bf8a7c1cbd3f
port=${TRINO_PORT:-18080}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/trino-local
server=$cache/trino-$version
state=$cache/quern-$port
root=$(cd "$(dirname "$0")/.." && pwd)

fail() { echo "trino.sh: $*" >&2; exit 1; }

download() {
  local work=$cache/download-$$ plugin
  local archive=$work/m2/io/trino/trino-server/$version/trino-server-$version.tar.gz
  echo "Fetching Trino $version into $server" >&2
  mkdir -p "$work/all" "$work/kept/plugin"
  # A repository of its own, so that the large archive goes when it has been unpacked.
  (cd "$work" && "$root/mvnw" -B -q -Dmaven.repo.local="$work/m2" dependency:get \
    -Dtransitive=false "-Dartifact=io.trino:trino-server:$version:tar.gz" >&2)
  sha256sum --check --quiet <<<"$sha256  $archive" >&2
  tar -xzf "$archive" -C "$work/all" --strip-components=1
  mv "$work/all/lib" "$work/kept"
  for plugin in iceberg memory tpch; do mv "$work/all/plugin/$plugin" "$work/kept/plugin"; done
  mv -T "$work/kept" "$server"
  rm -rf "$work"
}

jdk() {
  local home
  for home in "${TRINO_JAVA_HOME:-}" "${JAVA_HOME:-}" /usr/lib/jvm/*; do
    if grep -Eqs '^JAVA_VERSION="(2[4-9]|[3-9][0-9])' "$home/release"; then echo "$home"; return; fi
  done
  fail "Trino needs a JDK 24 or newer; set TRINO_JAVA_HOME"
}

configure() {
  mkdir -p "$state/etc/catalog" "$state/tables"
  # Left alone, it keeps each query's plan for 15 minutes, and the tests' would fill its heap.
  printf '%s\n' query.min-expire-age=90s node.environment=test node.id=test node.bind-ip=127.0.0.1 \
    node.internal-address=127.0.0.1 "http-server.http.port=$port" http-server.log.enabled=false \
    "discovery.uri=http://127.0.0.1:$port" "plugin.dir=$server/plugin" >"$state/etc/config.properties"
  printf '%s\n' connector.name=iceberg iceberg.catalog.type=TESTING_FILE_METASTORE \
    hive.metastore.catalog.dir=local:/// fs.native-local.enabled=true \
    "local.location=$state/tables" >"$state/etc/catalog/iceberg.properties"
  echo connector.name=memory >"$state/etc/catalog/memory.properties"
  echo connector.name=tpch >"$state/etc/catalog/tpch.properties"
}

# The id may have gone to another process since it was noted.
is_running() { [[ -f $state/pid ]] && grep -qsF "$state/etc" "/proc/$(<"$state/pid")/cmdline"; }

request() { curl --fail --silent --show-error --noproxy '*' -m 60 -H 'X-Trino-User: quern' "$@"; }

execute() {
  local page next='"nextUri":"([^"]+)"' error='"error":\{"message":"(([^"\\]|\\.)*)"'
  page=$(request --data-binary "$1" "http://127.0.0.1:$port/v1/statement") || return
  while [[ $page =~ $next ]]; do page=$(request "${BASH_REMATCH[1]}") || return; done
  if [[ $page =~ $error ]]; then echo "${BASH_REMATCH[1]}" >&2; return 1; fi
}

launch() {
  local home
  home=$(jdk)
  if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then fail "port $port is taken; set TRINO_PORT"; fi
  [[ -d $server ]] || download
  configure
  cd "$state"
  nohup "$home/bin/java" -Xmx3G -XX:+UseG1GC -XX:+ExitOnOutOfMemoryError -Duser.timezone=UTC \
    -XX:+EnableDynamicAgentLoading -Djdk.attach.allowAttachSelf=true \
    --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED \
    --sun-misc-unsafe-memory-access=allow "-Dconfig=$state/etc/config.properties" \
    -cp "$server/lib/*" io.trino.server.TrinoServer </dev/null >log 2>&1 &
  echo $! >pid
}

start() {
  is_running || launch
  local limit=$((SECONDS + 300))
  # Trino takes statements before it can scan, so only a scan shows that it is ready.
  until sleep 1 && execute 'SELECT max(name) FROM tpch.tiny.region' 2>/dev/null; do
    is_running || fail "Trino has ended: $(tail -n 30 "$state/log")"
    ((SECONDS < limit)) || fail "Trino is not ready after 5 minutes; see $state/log"
  done
  echo "jdbc:trino://127.0.0.1:$port/iceberg"
}

sql() {
  local line statement=
  while IFS= read -r line || [[ -n $line ]]; do
    [[ ! $line =~ ^[[:space:]]*-- ]] || continue
    statement+=$line$'\n'
    if [[ $line =~ \;[[:space:]]*$ ]]; then
      execute "${statement%;*}" || fail "failed: $statement"
      statement=
    fi
  done <"$1"
  [[ ! $statement =~ [^[:space:]] ]] || fail "the last statement of $1 lacks its ';'"
}

stop() {
  # Its data is thrown away, so there is nothing to shut down in order.
  if is_running; then kill -KILL "$(<"$state/pid")"; fi
  while is_running; do sleep 0.1; done
  rm -rf "$state"
}

[[ $port =~ ^[0-9]+$ ]] || fail "TRINO_PORT must be a number"
case ${1:-} in
  start) start ;;
  sql) sql "${2:?expected a file of SQL}" ;;
  stop) stop ;;
  *) fail "expected start, sql FILE or stop" ;;
esac
