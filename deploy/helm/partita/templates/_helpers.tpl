{{- define "partita.name" -}}
{{ .Release.Name | trunc 30 | trimSuffix "-" }}
{{- end }}

{{- define "partita.labels" -}}
app.kubernetes.io/name: partita
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "partita.secret" -}}
{{ required "existingSecret must name a Secret with the passwords" .Values.existingSecret | quote }}
{{- end }}

{{/* A pod's spec. It takes root, role ("manager" or "worker"), node (that role's values), settings, and a job's arguments. */}}
{{- define "partita.pod" -}}
{{- $values := .root.Values }}
{{- $image := required (printf "image.%s must name an image" .role) (get $values.image .role) }}
{{- $own := dict
    "server.port" 8080
    "spring.application.version" ($values.applicationVersion | default (splitList ":" $image | last) | toString)
    "partita.manager.enabled" (eq .role "manager")
    "partita.worker.enabled" (eq .role "worker")
    (printf "partita.%s.drain-timeout" .role) (printf "%ds" (int $values.drainSeconds))
    "spring.lifecycle.timeout-per-shutdown-phase" (printf "%ds" (add $values.drainSeconds 10)) -}}
terminationGracePeriodSeconds: {{ add $values.drainSeconds 40 }}
# Its variables, such as PARTITA_MANAGER_PORT, would be read as settings.
enableServiceLinks: false
automountServiceAccountToken: false
{{- with $values.serviceAccountName }}
serviceAccountName: {{ . | quote }}
{{- end }}
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ toJson .node.nodeSelector }}
tolerations: {{ toJson .node.tolerations }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
volumes: {{ concat (list (dict "name" "tmp" "emptyDir" dict)) $values.volumes | toJson }}
containers:
  - name: {{ .role }}
    image: {{ $image | quote }}
    imagePullPolicy: {{ $values.image.pullPolicy }}
    securityContext:
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
    volumeMounts: {{ concat (list (dict "name" "tmp" "mountPath" "/tmp")) $values.volumeMounts | toJson }}
    resources: {{ toJson .node.resources }}
    envFrom:
      - secretRef: {name: {{ include "partita.secret" .root }}}
    env:
      - name: SPRING_APPLICATION_JSON
        value: {{ mergeOverwrite $own $values.settings .node.settings .settings | toJson | quote }}
      - name: PARTITA_WORKER_NAME
        valueFrom: {fieldRef: {fieldPath: metadata.name}}
    {{- if hasKey . "arguments" }}
      - name: FIRING
        valueFrom: {fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}}
    args: {{ toJson .arguments }}
    {{- else }}
    ports:
      - {name: http, containerPort: 8080}
    startupProbe:
      httpGet: {path: /actuator/health/liveness, port: http}
      periodSeconds: 2
      # A migration may have to wait for a lock.
      failureThreshold: 300
    livenessProbe:
      httpGet: {path: /actuator/health/liveness, port: http}
      timeoutSeconds: 5
      failureThreshold: 6
    readinessProbe:
      httpGet: {path: /actuator/health/readiness, port: http}
      timeoutSeconds: 5
    {{- end }}
{{- end }}
