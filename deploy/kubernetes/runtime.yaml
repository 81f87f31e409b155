# A StatefulSet, because a replica's volume holds the last good bundles and the records that wait for the database.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: reins-runtime
spec:
  serviceName: reins-runtime
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app.kubernetes.io/name: reins, app.kubernetes.io/component: runtime }
  template:
    metadata:
      labels: { app.kubernetes.io/name: reins, app.kubernetes.io/component: runtime }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Open replies get 30 s to finish, and the queues drain after that.
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: reins, app.kubernetes.io/component: runtime }
      containers:
        - name: reins
          image: reins
          args: [start, --runtime]
          envFrom: [{ secretRef: { name: reins } }]
          env: [{ name: REINS_DATA, value: /data/reins }]
          ports: [{ name: http, containerPort: 3000 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 1, failureThreshold: 300 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 2, timeoutSeconds: 2 }
          # The service needs a moment to stop sending calls here.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes: [{ name: tmp, emptyDir: {} }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 4Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: reins-runtime
spec:
  selector: { app.kubernetes.io/name: reins, app.kubernetes.io/component: runtime }
  ports: [{ name: http, port: 80, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reins-runtime
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: reins, app.kubernetes.io/component: runtime }
