{{/* Each of these three is "true" or empty. */}}
{{- define "quern.isEmbedded" -}}
{{- if eq (dig "warehouse" "type" "duckdb" .Values.config | lower) "duckdb" }}true{{ end -}}
{{- end -}}

{{- define "quern.isStateless" -}}
{{- if and .Values.config.state (not (include "quern.isEmbedded" .)) }}true{{ end -}}
{{- end -}}

{{- define "quern.makesUsers" -}}
{{- if not (or (hasKey .Values.config "auth") .Values.allowAnonymous) }}true{{ end -}}
{{- end -}}

{{/* A size, as Kubernetes or Quern writes it, in whole MiB. */}}
{{- define "quern.mebibytes" -}}
{{- $text := kindIs "string" . | ternary (toString .) (toString (int64 .)) | lower | nospace | trimSuffix "b" -}}
{{- $number := regexFind "^[0-9.]+" $text -}}
{{- $units := dict "" 1 "k" 1e3 "m" 1e6 "g" 1e9 "t" 1e12 "ki" 1024 "mi" 1048576 "gi" 1073741824 "ti" 1099511627776 -}}
{{- $unit := get $units (trimPrefix $number $text) -}}
{{- if not (and $number $unit) }}{{ fail (printf "%q is not a size such as 512Mi or 2GB" (toString .)) }}{{ end -}}
{{- divf (mulf $number $unit) 1048576 | ceil | int64 -}}
{{- end -}}

{{/* MiB for the heap, the local tier with its running queries, and the rest of the JVM. */}}
{{- define "quern.reservedMemory" -}}
{{- $tier := dig "local_tier" "256MB" .Values.config -}}
{{- $isOff := has (toString $tier) (list "off" "false" "0") -}}
{{- add (include "quern.mebibytes" .Values.heap) 400 (ternary 0 512 $isOff) (include "quern.mebibytes" (ternary 0 $tier $isOff)) -}}
{{- end -}}

{{/* quern.yaml: the given settings, and those that follow from other values. */}}
{{- define "quern.config" -}}
{{- $config := deepCopy .Values.config -}}
{{- /* Helm reads an unquoted "off" as false. */ -}}
{{- if eq (toString $config.local_tier) "false" }}{{ $_ := set $config "local_tier" "off" }}{{ end -}}
{{- if eq (dig "advisor" "mode" "" $config | toString) "false" }}{{ $_ := set $config.advisor "mode" "off" }}{{ end -}}

{{- $derived := dict "limits" (dict "shutdown_grace" (printf "%ds" (int .Values.shutdown.graceSeconds))) -}}
{{- if include "quern.isEmbedded" . -}}
  {{- $left := sub (include "quern.mebibytes" .Values.resources.limits.memory) (include "quern.reservedMemory" .) -}}
  {{- $_ := set $derived "warehouse" (dict "memory" (printf "%dMiB" $left)) -}}
{{- end -}}
{{- if $config.state -}}
  {{- $host := ternary "[${POD_IP}]" "${POD_IP}" (contains ":" .Values.listenAddress) -}}
  {{- $_ := set $derived "state" (dict "advertised_url" (printf "http://%s:%d" $host (int .Values.containerPorts.http))) -}}
{{- end -}}
{{- if .Values.postgresTlsSecret -}}
  {{- $_ := set $derived "tls" (dict "certificate" "/tls/tls.crt" "key" "/tls/tls.key") -}}
{{- end -}}
{{- if include "quern.makesUsers" . -}}
  {{- $admin := dict "name" "admin" "password" "${ADMIN_PASSWORD}" "roles" (list "admin") -}}
  {{- $monitor := dict "name" "prometheus" "password" "${MONITOR_PASSWORD}" "roles" (list "monitor") -}}
  {{- $_ := set $derived "auth" (dict "users" (list $admin $monitor)) -}}
{{- end -}}
{{- mergeOverwrite $derived $config | toYaml -}}
{{- end -}}

{{/* Changes with every setting that Quern reads only at its start. */}}
{{- define "quern.restartChecksum" -}}
{{- $config := include "quern.config" . | fromYaml -}}
{{- with $config.auth }}{{ $_ := unset . "users" }}{{ end -}}
{{- $_ := unset $config "models" -}}
{{- toJson $config | sha256sum -}}
{{- end -}}
