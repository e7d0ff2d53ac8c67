package metrics

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/pool"
)

// readTimeout is half of Prometheus's default scrape timeout.
const readTimeout = 5 * time.Second

var (
	databaseUp = prometheus.NewDesc("sluice_database_up", "1 if this scrape could read the database.", nil, nil)

	queueDepth    = botGauge("sluice_queue_depth", "Deliveries that wait to be sent, due or not.", "queue")
	queueAge      = botGauge("sluice_queue_age_seconds", "Time for which the first delivery of the queue has been due.", "queue")
	gateState     = botGauge("sluice_gate_state", "1 for the state that the bot's gate is in.", "state")
	gateWait      = botGauge("sluice_gate_wait_seconds", "What is left of a flood wait.")
	pace          = botGauge("sluice_allowed_pace", "Messages a second that the bot may send now.")
	toReview      = botGauge("sluice_deliveries_to_review", "Unknown and held deliveries that wait for a person.")
	halted        = botGauge("sluice_broadcasts_halted", "Broadcasts that Sluice has halted.")
	intakeLag     = botGauge("sluice_intake_lag_seconds", "Longest time from Telegram's date to arrival among the last 100 updates of the past five minutes.")
	intakeFailing = botGauge("sluice_intake_failing", "1 while the bot's updates do not arrive.")
	copiesWaiting = botGauge("sluice_copies_waiting", "1 while the bot's broadcasts wait, because opt-outs may be going unheard.")
)

func botGauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"bot_id", "bot"}, labels...), nil)
}

// healthCollector gives the same gauges on every replica.
type healthCollector struct {
	deliveries *outbox.Store
	log        *slog.Logger
}

// Describe names nothing, which lets the set of bots change.
func (healthCollector) Describe(chan<- *prometheus.Desc) {}

// Collect leaves out the gauges that it cannot read, and the counters still get through.
func (c healthCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(pool.For(context.Background(), pool.Chores), readTimeout)
	defer cancel()
	bots, err := c.deliveries.Health(ctx)
	if err != nil {
		c.log.WarnContext(ctx, "cannot read the gauges of a scrape", "error", err)
	}
	out <- prometheus.MustNewConstMetric(databaseUp, prometheus.GaugeValue, oneIf(err == nil))

	for _, bot := range bots {
		gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
			labels = append([]string{strconv.FormatInt(bot.BotID, 10), bot.Username}, labels...)
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
		}
		gauge(queueDepth, float64(bot.Messages), "messages")
		gauge(queueDepth, float64(bot.Amendments), "amendments")
		gauge(queueDepth, float64(bot.Copies), "copies")
		gauge(queueDepth, float64(bot.StoppedCopies), "paused")
		gauge(queueAge, bot.MessageAge, "messages")
		gauge(queueAge, bot.AmendmentAge, "amendments")
		gauge(queueAge, bot.CopyAge, "copies")
		for _, state := range []lane.GateState{lane.GateOpen, lane.GateWaiting, lane.GateHeld} {
			gauge(gateState, oneIf(bot.Gate.State == state), string(state))
		}
		gauge(gateWait, bot.WaitSeconds)
		gauge(pace, bot.Gate.Pace)
		gauge(toReview, float64(bot.ToReview))
		gauge(halted, float64(bot.Halted))
		gauge(intakeLag, bot.IntakeLag)
		gauge(intakeFailing, oneIf(bot.Gate.IntakeFault != nil))
		gauge(copiesWaiting, oneIf(bot.Gate.CopiesWait != nil))
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
