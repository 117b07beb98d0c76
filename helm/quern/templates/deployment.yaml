{{- include "quern.check" . }}
{{- $name := include "quern.fullname" . }}
{{- $isStateless := include "quern.isStateless" . }}
{{- $secrets := deepCopy .Values.secrets }}
{{- if include "quern.makesUsers" . }}
  {{- $_ := set $secrets "ADMIN_PASSWORD" (dict "name" (print $name "-admin") "key" "password") }}
  {{- $_ := set $secrets "MONITOR_PASSWORD" (dict "name" (print $name "-monitor") "key" "password") }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "quern.metadata" (list . "") | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  strategy:
    {{- if $isStateless }}
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- else }}
    # The old server must let go of the volume first.
    type: Recreate
    {{- end }}
  selector:
    matchLabels:
      {{- include "quern.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "quern.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (include "quern.restartChecksum" .)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Ten seconds more, to cancel refreshes, write the history and hand on the lease.
      terminationGracePeriodSeconds: {{ add .Values.shutdown.delaySeconds .Values.shutdown.graceSeconds 10 }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "serviceAccountName" "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "initContainers" }}
      {{- if $value }}{{ dict $key $value | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      containers:
        - name: quern
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - /project
            - {{ print "--host=" .Values.listenAddress | quote }}
            - --http-port={{ .Values.containerPorts.http }}
            - --pg-port={{ .Values.containerPorts.postgres }}
            - --log-format={{ .Values.log.format }}
            - --log-queries={{ .Values.log.queries }}
            {{- if .Values.allowAnonymous }}
            - --allow-anonymous
            {{- end }}
          env:
            - name: JAVA_OPTS
              value: {{ printf "-Xmx%sm -XX:+ExitOnOutOfMemoryError -Djava.io.tmpdir=/tmp -Duser.home=/tmp %s" (include "quern.mebibytes" .Values.heap) .Values.javaOptions | trim | quote }}
            - name: HOME
              value: /tmp
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            {{- range $variable, $source := $secrets }}
            - name: {{ quote $variable }}
              valueFrom:
                secretKeyRef: {{ toJson $source }}
            {{- end }}
            {{- with .Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with .Values.envFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: http, containerPort: {{ .Values.containerPorts.http }}}
            - {name: postgres, containerPort: {{ .Values.containerPorts.postgres }}}
          {{- range $probe, $path := dict "startupProbe" "ready" "readinessProbe" "ready" "livenessProbe" "live" }}
          {{ $probe }}:
            httpGet: {path: /q/health/{{ $path }}, port: http}
            {{- toYaml (get $.Values $probe) | nindent 12 }}
          {{- end }}
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ quote .Values.shutdown.delaySeconds }}]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            # A ConfigMap that is mounted with subPath is never updated.
            - {name: config, mountPath: /project, readOnly: true}
            - {name: views, mountPath: /project/views, readOnly: true}
            # DuckDB and SQLite unpack their native libraries here.
            - {name: tmp, mountPath: /tmp}
            {{- if not $isStateless }}
            - {name: storage, mountPath: /project/.quern, subPath: state}
            {{- end }}
            {{- if .Values.dataVolume }}
            - {name: data, mountPath: /project/data, readOnly: true}
            {{- else if include "quern.isEmbedded" . }}
            - {name: storage, mountPath: /project/data, subPath: data}
            {{- end }}
            {{- if .Values.postgresTlsSecret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap:
            name: {{ $name }}-config
            {{- with .Values.models }}
            items:
              - {key: quern.yaml, path: quern.yaml}
              {{- range $model, $_ := . }}
              - {key: model-{{ $model }}.yaml, path: models/{{ $model }}.yaml}
              {{- end }}
            {{- end }}
        - name: views
          configMap: {name: {{ .Values.existingViewsConfigMap | default (print $name "-views") | quote }}}
        - name: tmp
          emptyDir: {sizeLimit: {{ .Values.tmpSizeLimit }}}
        {{- if not $isStateless }}
        - name: storage
          persistentVolumeClaim: {claimName: {{ .Values.persistence.existingClaim | default $name | quote }}}
        {{- end }}
        {{- with .Values.dataVolume }}
        - name: data
          {{- toYaml . | nindent 10 }}
        {{- end }}
        {{- with .Values.postgresTlsSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
