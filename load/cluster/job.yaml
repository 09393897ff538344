# One load run over four pods. It needs your image, a ConfigMap with game.toml, and a volume that all pods can write.
# Set --start-at a minute or two ahead. When they are done: foulplay merge /reports
apiVersion: batch/v1
kind: Job
metadata:
  name: foulplay-load
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0 # A shard that ran again would load the server alone.
  activeDeadlineSeconds: 900
  template:
    spec:
      restartPolicy: Never
      securityContext: { fsGroup: 65534 }
      containers:
        - name: foulplay
          image: foulplay
          args:
            - load
            - --profile=/profile/game.toml
            - --url=http://game:8080
            - --allow-host=game
            - --bots=40000
            - --duration=5m
            - --shards=4
            - --start-at=2030-01-31T12:00:00Z
            - --out=/reports
          resources:
            requests: { cpu: "2", memory: 512Mi }
          volumeMounts:
            - { name: profile, mountPath: /profile }
            - { name: reports, mountPath: /reports }
      volumes:
        - name: profile
          configMap: { name: foulplay-profile }
        - name: reports
          persistentVolumeClaim: { claimName: foulplay-reports }
