# What release 8553e87 made of shop.txtar, with -a public=dns.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-claim
  labels:
    app: data
    app.kubernetes.io/name: data
    app.kubernetes.io/part-of: application
    app.kubernetes.io/managed-by: partitura
  annotations:
    partitura/node: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Secret
metadata:
  name: db-secret
  labels:
    app: db
    app.kubernetes.io/name: db
    app.kubernetes.io/part-of: application
    app.kubernetes.io/managed-by: partitura
  annotations:
    partitura/node: store
type: Opaque
data:
  db.PASSWORD: aHVzaC1odXNo
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: db-deployment
  labels:
    app: db
    app.kubernetes.io/name: db
    app.kubernetes.io/part-of: application
    app.kubernetes.io/managed-by: partitura
  annotations:
    partitura/node: store
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
        app.kubernetes.io/name: db
        app.kubernetes.io/part-of: application
        app.kubernetes.io/managed-by: partitura
      annotations:
        partitura/node.db: db
    spec:
      enableServiceLinks: false
      containers:
      - name: db
        image: db
        imagePullPolicy: Never
        ports:
        - name: db-5432
          containerPort: 5432
          protocol: TCP
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: db-secret
              key: db.PASSWORD
        resources:
          requests:
            memory: 512Mi
        readinessProbe:
          tcpSocket:
            port: 5432
          periodSeconds: 5
        volumeMounts:
        - name: data
          mountPath: /data
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data-claim
---
apiVersion: v1
kind: Service
metadata:
  name: db-service
  labels:
    app: db-service
    app.kubernetes.io/name: db
    app.kubernetes.io/part-of: application
    app.kubernetes.io/managed-by: partitura
  annotations:
    partitura/node: store
spec:
  type: ClusterIP
  selector:
    app: db
  ports:
  - name: db-5432
    port: 5432
    targetPort: 5432
    protocol: TCP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dns-deployment
  labels:
    app: dns
    app.kubernetes.io/name: dns
    app.kubernetes.io/part-of: application
    app.kubernetes.io/managed-by: partitura
  annotations:
    partitura/node: edge
spec:
  replicas: 1
  selector:
    matchLabels:
      app: dns
  template:
    metadata:
      labels:
        app: dns
        app.kubernetes.io/name: dns
        app.kubernetes.io/part-of: application
        app.kubernetes.io/managed-by: partitura
      annotations:
        partitura/node.dns: dns
    spec:
      enableServiceLinks: false
      containers:
      - name: dns
        image: dns
        imagePullPolicy: Never
        ports:
        - name: dns-53
          containerPort: 53
          protocol: TCP
        env:
        - name: LOGIN
          value: plain
        readinessProbe:
          tcpSocket:
            port: 53
          periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: dns-service
  labels:
    app: dns-service
    app.kubernetes.io/name: dns
    app.kubernetes.io/part-of: application
    app.kubernetes.io/managed-by: partitura
  annotations:
    partitura/node: edge
spec:
  type: NodePort
  selector:
    app: dns
  ports:
  - name: dns-53
    port: 53
    targetPort: 53
    protocol: TCP
