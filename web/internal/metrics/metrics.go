// Package metrics tells Prometheus how Sluice is doing.
package metrics

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
)

// Metrics counts the calls of this process, and reads the rest from the database at each scrape.
type Metrics struct {
	http.Handler
	calls   *prometheus.CounterVec
	latency *prometheus.HistogramVec
}

// New returns Metrics whose Handler asks for no token.
func New(deliveries *outbox.Store, live func() bool, writeOutage func() models.Outage, log *slog.Logger) *Metrics {
	m := &Metrics{
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "sluice_calls_total",
			Help: "Calls that this process made for deliveries, by their outcome.",
		}, []string{"kind", "outcome"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "sluice_call_duration_seconds",
			Help:    "Time from the start of a call to its answer or its failure.",
			Buckets: []float64{.025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 70},
		}, []string{"kind"}),
	}
	// A series that appears at 1 shows no increase, and an alert would miss its first call.
	for _, outcome := range []outbox.OutcomeKind{outbox.Delivered, outbox.Flooded, outbox.NeverWritten, outbox.Unanswered, outbox.ServerFailed} {
		m.calls.WithLabelValues(string(outbox.KindCopy), string(outcome))
	}
	standby := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "sluice_standby",
		Help: "1 while the installation is on standby, and calls Telegram for nothing.",
	}, func() float64 { return oneIf(!live()) })
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.calls, m.latency, standby, healthCollector{deliveries: deliveries, log: log},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for _, outage := range []models.Outage{models.DiskFull, models.ReadOnly} {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "sluice_database_refuses_writes",
			Help:        "1 while the database refuses this process's writes, by the cause.",
			ConstLabels: prometheus.Labels{"cause": string(outage)},
		}, func() float64 { return oneIf(writeOutage() == outage) }))
	}
	m.Handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

// Observe records a call that has ended.
func (m *Metrics) Observe(call outbox.Call, outcome outbox.Outcome, took time.Duration) {
	m.calls.WithLabelValues(string(call.Kind), string(outcome.Kind)).Inc()
	m.latency.WithLabelValues(string(call.Kind)).Observe(took.Seconds())
}
