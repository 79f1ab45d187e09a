# promtool test rules deploy/alerts-test.yml
rule_files: [helm/partita/files/alerts.yml]
tests:
  - name: a healthy cluster is quiet
    interval: 1m
    input_series:
      - {series: partita_database_outage, values: 0x30}
      - {series: partita_unowned_runs, values: 0 1 0x28}
      - {series: 'partita_partitions_waiting{pool="default"}', values: 90x30}
      - {series: 'partita_slots{pool="default"}', values: 0 0 5x28}
      - {series: 'partita_runs_seconds_count{batch_job="close", status="COMPLETED"}', values: 0+1x30}
      - {series: 'partita_queue_messages{queue="partita.requests.default"}', values: 7x30}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: while the database is down, the gauges that it feeds are NaN, and one alert fires
    interval: 1m
    input_series:
      - {series: partita_database_outage, values: 0 1x9}
      - {series: partita_unowned_runs, values: 0 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="PartitaDatabaseIsDown"}', value: 1}

  - name: all managers are gone
    interval: 1m
    input_series:
      - {series: partita_database_outage, values: 0 stale}
    alert_rule_test:
      - {alertname: PartitaHasNoManager, eval_time: 10m, exp_alerts: [{}]}

  - name: each other trouble has its alert
    interval: 1m
    input_series:
      - {series: partita_database_outage, values: 0x20}
      - {series: partita_unowned_runs, values: 1x20}
      - {series: 'partita_runs_seconds_count{batch_job="close", status="FAILED"}', values: 0x15 1x4}
      - {series: partita_late_runs, values: 1x20}
      - {series: partita_overdue_schedules, values: 1x20}
      - {series: 'partita_partitions_waiting{pool="gpu"}', values: 9x20}
      - {series: 'partita_slots{pool="gpu"}', values: 0x20}
      - {series: partita_runs_waiting_for_version, values: 1x20}
      - {series: partita_takeovers_total, values: 0+1x20}
      - {series: partita_undelivered_events, values: 1x20}
      - {series: partita_broker_outage, values: 1x20}
      - {series: 'partita_queue_messages{queue="partita.parked"}', values: 1x20}
    alert_rule_test:
      - {alertname: PartitaRunHasNoManager, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaRunFailed, eval_time: 20m, exp_alerts: [{exp_labels: {batch_job: close}}]}
      - {alertname: PartitaRunIsLate, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaScheduleIsLate, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaPoolHasNoWorkers, eval_time: 20m, exp_alerts: [{exp_labels: {pool: gpu}}]}
      - {alertname: PartitaRunWaitsForVersion, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaWorkersAreDying, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaEventsAreUndelivered, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaBrokerIsDown, eval_time: 20m, exp_alerts: [{}]}
      - {alertname: PartitaHasDeadLetters, eval_time: 20m, exp_alerts: [{}]}
