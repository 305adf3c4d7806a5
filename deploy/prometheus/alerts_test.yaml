# promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: 2% of feeds are slow, 0.5% of posts, and every sign-in
    interval: 1m
    input_series:
      - { series: 'kith_operation_duration_seconds_bucket{field="feed", le="0.2"}', values: 0+980x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="feed", le="0.5"}', values: 0+1000x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="feed", le="+Inf"}', values: 0+1000x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="post", le="0.2"}', values: 0+995x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="post", le="0.5"}', values: 0+1000x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="post", le="+Inf"}', values: 0+1000x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="logIn", le="0.2"}', values: 0+0x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="logIn", le="0.5"}', values: 0+10x30 }
      - { series: 'kith_operation_duration_seconds_bucket{field="logIn", le="+Inf"}', values: 0+10x30 }
    alert_rule_test:
      - { alertname: KithSlow, eval_time: 5m }
      - alertname: KithSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page, field: feed }
            exp_annotations: { summary: The p99 of feed is above 200 ms. }

  - name: two servers see one parked event
    interval: 1m
    input_series:
      - { series: 'kith_outbox_parked_events{instance="a"}', values: 0 0 1 1 }
      - { series: 'kith_outbox_parked_events{instance="b"}', values: 0 0 1 1 }
    alert_rule_test:
      - { alertname: KithEventsParked, eval_time: 1m }
      - alertname: KithEventsParked
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations: { summary: Events are parked. See kith outbox list. }
