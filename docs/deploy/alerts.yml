# Example rules for Prometheus. Every replica reports the same gauges, hence the max by bot.
groups:
  - name: sluice
    rules:
      - alert: SluiceDown
        expr: up{job="sluice"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SluiceDatabaseDown
        expr: sluice_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read the database, so it sends nothing."

      - alert: SluiceDatabaseRefusesWrites
        expr: sluice_database_refuses_writes == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to the database ({{ $labels.cause }}), so it sends nothing."

      - alert: SluiceStandby
        expr: sluice_standby == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is on standby, and sends nothing until an admin takes it live."

      - alert: SluiceTokenRefused
        expr: max by (bot) (sluice_gate_state{state="held"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "Telegram refused the token of @{{ $labels.bot }}, or froze the bot. Its page says what an admin must do."

      - alert: SluiceBroadcastHalted
        expr: max by (bot) (sluice_broadcasts_halted) > 0
        labels: {severity: warning}
        annotations:
          summary: "A broadcast of @{{ $labels.bot }} is halted. Its page says why."

      - alert: SluiceGateClosedForLong
        expr: avg_over_time((max by (bot) (sluice_gate_state{state="waiting"}))[15m:30s]) > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "@{{ $labels.bot }} does little but wait: for flood waits, or for Telegram to answer."

      # The copies of a large broadcast are old by nature, so age alone proves nothing for them.
      - alert: SluiceBroadcastStalled
        expr: |
          max by (bot) (sluice_queue_age_seconds{queue="copies"}) > 600
          and max by (bot) (changes(sluice_queue_depth{queue="copies"}[10m])) == 0
          unless max by (bot) (sluice_copies_waiting) == 1
        labels: {severity: warning}
        annotations:
          summary: "@{{ $labels.bot }} has copies due, and has sent none for ten minutes."

      - alert: SluiceRepliesLate
        expr: max by (bot) (sluice_queue_age_seconds{queue="messages"}) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Replies and direct messages of @{{ $labels.bot }} wait over a minute."

      - alert: SluiceCallsFailing
        expr: |
          sum(rate(sluice_calls_total{outcome=~"never_written|intercepted|unanswered|server_failed"}[5m]))
          / sum(rate(sluice_calls_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of calls get no proper answer from Telegram."

      - alert: SluiceCallsSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(sluice_call_duration_seconds_bucket[5m]))) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One call in twenty takes over 2.5 s."

      - alert: SluiceIntakeBehind
        expr: max by (bot) (sluice_intake_lag_seconds) > 60 or max by (bot) (sluice_intake_failing) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Updates of @{{ $labels.bot }}, opt-outs among them, arrive late or not at all."

      - alert: SluiceBroadcastsWait
        expr: max by (bot) (sluice_copies_waiting) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Broadcasts of @{{ $labels.bot }} wait, because opt-outs may be going unheard. The bot's page says why."

      - alert: SluiceReviewWaiting
        expr: max by (bot) (sluice_deliveries_to_review) > 0
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "Deliveries of @{{ $labels.bot }} have waited a day for review."
