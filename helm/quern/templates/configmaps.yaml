apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "quern.metadata" (list . "-config") | nindent 2 }}
data:
  quern.yaml: |
    {{- include "quern.config" . | nindent 4 }}
  {{- /* Models share this ConfigMap with their policies, so that neither reaches a pod before the other. */}}
  {{- range $name, $text := .Values.models }}
  model-{{ $name }}.yaml: {{ toJson $text }}
  {{- end }}
{{- if not .Values.existingViewsConfigMap }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "quern.metadata" (list . "-views") | nindent 2 }}
{{- $files := dict }}
{{- range $name, $text := .Values.views }}
  {{- $_ := set $files (printf "%s.yaml" (regexReplaceAll "\\.ya?ml$" $name "")) $text }}
{{- end }}
data:
  {{- toYaml $files | nindent 2 }}
{{- end }}
