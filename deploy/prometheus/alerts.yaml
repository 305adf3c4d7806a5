# Scrape each server's --debug-listen address, in a job named kith.
groups:
  - name: kith
    rules:
      # The fields left out hash a password, wait for a gateway or take a file.
      - alert: KithSlow
        expr: histogram_quantile(0.99, sum by (field, le) (rate(kith_operation_duration_seconds_bucket{field!~"register|logIn|changePassword|resetPassword|deleteAccount|requestPhoneCode|changePhone|uploadMedia|finishUpload"}[5m]))) > 0.2
        for: 10m
        labels: { severity: page }
        annotations: { summary: "The p99 of {{ $labels.field }} is above 200 ms." }
      - alert: KithServerDown
        expr: up{job="kith"} == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} does not answer." }
      - alert: KithShardDown
        expr: kith_shards_reachable == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} cannot reach a shard." }
      - alert: KithFailing
        expr: sum(rate(kith_operations_total{code=~"INTERNAL|UNAVAILABLE"}[5m])) / sum(rate(kith_operations_total[5m])) > 0.01
        for: 5m
        labels: { severity: page }
        annotations: { summary: "More than 1% of operations fail by the server's fault." }
      - alert: KithOverloaded
        expr: sum by (instance) (rate(kith_overload_total[5m])) > 1
        for: 5m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} sheds or refuses operations. Add a server, or find the slow store." }
      - alert: KithCacheUnused
        expr: kith_cache_trusted == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} answers from SQL, for want of Redis or a shard." }
      - alert: KithOutboxLate
        expr: max(kith_outbox_lag_seconds) > 30
        for: 5m
        labels: { severity: page }
        annotations: { summary: "Events wait for more than 30 seconds. Add a worker." }
      - alert: KithEventsParked
        expr: max(kith_outbox_parked_events) > 0
        labels: { severity: ticket }
        annotations: { summary: "Events are parked. See kith outbox list." }
      - alert: KithInboxRepaired
        expr: sum(increase(kith_inbox_repairs_total[1h])) > 0
        labels: { severity: ticket }
        annotations: { summary: "An inbox lacked a post, which is a bug." }
      - alert: KithPoolExhausted
        expr: rate(kith_sql_pool_wait_seconds_total[5m]) > 1
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "{{ $labels.instance }} waits for connections to {{ $labels.database }}." }
      - alert: KithReplicaLeftOut
        expr: max by (database) (kith_replica_in_use) == 0
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "The replica {{ $labels.database }} lags or is down." }
      - alert: KithWebhooksFailing
        expr: sum(rate(kith_webhooks_total{outcome="failed"}[15m])) > sum(rate(kith_webhooks_total{outcome="sent"}[15m]))
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: "Most webhooks fail. Each is dropped after a day." }
