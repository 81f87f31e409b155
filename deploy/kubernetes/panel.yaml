# The panel, the control API and the background work, such as canaries and alerts.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: reins-panel
spec:
  serviceName: reins-panel
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: reins, app.kubernetes.io/component: panel }
  template:
    metadata:
      labels: { app.kubernetes.io/name: reins, app.kubernetes.io/component: panel }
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
      containers:
        - name: reins
          image: reins
          args: [start]
          envFrom: [{ secretRef: { name: reins } }]
          env: [{ name: REINS_DATA, value: /data/reins }]
          ports: [{ name: http, containerPort: 3000 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 1, failureThreshold: 300 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 2, timeoutSeconds: 2 }
          # The service needs a moment to stop sending calls here.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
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
  name: reins-panel
spec:
  selector: { app.kubernetes.io/name: reins, app.kubernetes.io/component: panel }
  ports: [{ name: http, port: 80, targetPort: http }]
