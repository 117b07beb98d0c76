# docs/operating/kubernetes.md explains these; values.schema.json checks them.

image:
  repository: quern # none is published: build the Dockerfile and push it to your registry
  tag: "" # the chart's appVersion if empty
  pullPolicy: IfNotPresent
imagePullSecrets: []
fullnameOverride: ""

# quern.yaml. A change restarts the pods, unless it is only to auth.users or models.
config: {}

# The text of each view, by name. Edits load without a restart.
views: {}
# In place of views: a ConfigMap of your own, with keys such as sales.yaml.
existingViewsConfigMap: ""
# The text of each Ossie model, by name. Edits load without a restart; adding or removing one restarts the pods.
models: {}

# What ${NAME} in config reads, as NAME: {name: SECRET, key: KEY}.
secrets: {}
env: []
envFrom: []

# Without config.auth the chart makes up passwords for "admin" and "prometheus". With this, it lets
# in whoever connects, as an admin.
allowAnonymous: false
# A kubernetes.io/tls Secret for the PostgreSQL protocol.
postgresTlsSecret: ""

# More than one needs config.state.url, and a Trino or PostgreSQL warehouse.
replicaCount: 1
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCPUUtilizationPercentage: 70
podDisruptionBudget:
  enabled: false
  maxUnavailable: 1

# The volume for Quern's state, and for the embedded engine's tables. Servers that share their
# state have none.
persistence:
  enabled: true
  existingClaim: ""
  storageClass: ""
  accessMode: ReadWriteOnce
  size: 20Gi
# Any volume source with the embedded engine's tables, if they are not to be on that volume.
dataVolume: {}

# The memory limit must also cover what Quern holds outside the heap.
heap: 1Gi
resources:
  requests: {cpu: "1", memory: 4Gi}
  limits: {memory: 4Gi}
javaOptions: ""
tmpSizeLimit: 2Gi

log:
  format: json # or text
  queries: all # or failed, none

shutdown:
  delaySeconds: 5 # a pod serves on for this long, until every node has stopped routing to it
  graceSeconds: 25 # then its running queries have this long

listenAddress: 0.0.0.0 # "::" where a pod's first address is IPv6
containerPorts: {http: 8080, postgres: 5433}
service:
  http: {type: ClusterIP, port: 8080, annotations: {}}
  postgres: {type: ClusterIP, port: 5433, annotations: {}}
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
  # With config.auth: a Secret with the username and password of a user with the role "monitor".
  basicAuthSecret: ""
prometheusRule:
  enabled: false
  labels: {}
  disabled: [] # names of alerts
  overrides: {} # by an alert's name: its expr, for, labels or annotations
grafanaDashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

startupProbe: {periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}
readinessProbe: {periodSeconds: 5, timeoutSeconds: 3, failureThreshold: 3}
livenessProbe: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}

serviceAccountName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
initContainers: []
extraVolumes: []
extraVolumeMounts: []
