groups:
  - name: partita
    rules:
      - alert: PartitaDatabaseIsDown
        expr: max(partita_database_outage) > 0
        for: 2m
      - alert: PartitaHasNoManager
        expr: absent(partita_database_outage)
        for: 5m
      - alert: PartitaRunHasNoManager
        expr: max(partita_unowned_runs) > 0
        for: 5m
      - alert: PartitaRunFailed
        expr: sum by (batch_job) (increase(partita_runs_seconds_count{status="FAILED"}[10m])) > 0
      - alert: PartitaRunIsLate
        expr: max(partita_late_runs) > 0
      - alert: PartitaScheduleIsLate
        expr: max(partita_overdue_schedules) > 0
      - alert: PartitaPoolHasNoWorkers
        expr: max by (pool) (partita_partitions_waiting) > 0 and max by (pool) (partita_slots) == 0
        for: 5m
      - alert: PartitaRunWaitsForVersion
        expr: max(partita_runs_waiting_for_version) > 0
        for: 5m
      - alert: PartitaWorkersAreDying
        expr: sum(increase(partita_takeovers_total[15m])) > 10
      - alert: PartitaEventsAreUndelivered
        expr: max(partita_undelivered_events) > 0
        for: 15m
      - alert: PartitaBrokerIsDown
        expr: max(partita_broker_outage) > 0
        for: 2m
      - alert: PartitaHasDeadLetters
        expr: max(partita_queue_messages{queue=~".*[.]parked"}) > 0
