package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

const wallLayout = "2006-01-02T15:04:05"

// Zones whose clocks never change, so that a test reads the same on any day.
const utcPlus3, utcMinus3, utcMinus5 = "Europe/Moscow", "America/Sao_Paulo", "America/Bogota"

type apiWave struct {
	At         time.Time `json:"at"`
	Zones      []string  `json:"zones"`
	Recipients int       `json:"recipients"`
	Expired    int       `json:"expired"`
	Gone       bool      `json:"gone"`
}

type apiForecast struct {
	Waves    []apiWave `json:"waves"`
	Outgrown bool      `json:"outgrown"`
	Forecast struct {
		Reached  int        `json:"reached"`
		Expired  int        `json:"expired"`
		OverCap  int        `json:"over_cap"`
		FirstAt  time.Time  `json:"first_at"`
		LastAt   time.Time  `json:"last_at"`
		CanaryAt *time.Time `json:"canary_at"`
	} `json:"forecast"`
}

func (c apiClient) forecast(id int64) apiForecast {
	c.t.Helper()
	return decode[apiForecast](c.get(broadcastPath(id) + "/estimate"))
}

// quietNow is quiet hours that, on a clock at UTC, began an hour ago and end in two.
func quietNow() (hours string, end time.Time) {
	now := time.Now().UTC().Truncate(time.Minute)
	end = now.Add(2 * time.Hour)
	return now.Add(-time.Hour).Format("15:04") + "-" + end.Format("15:04"), end
}

func (c channel) configure(settings object) {
	c.api.t.Helper()
	c.api.call(http.MethodPatch, c.path(""), settings).ok()
}

func (c channel) change(chat int64, fields object) {
	c.api.t.Helper()
	c.api.put(c.path("/subscribers/%d", chat), fields).ok()
}

func (c channel) importCSV(file string) {
	c.api.t.Helper()
	c.api.awaitImport(c.api.startImport(c.botID, topic, strings.NewReader(file)))
}

func (c channel) awaitCopy(chat int64) {
	c.api.t.Helper()
	waitFor(c.api.t, "a chat's copy", func() bool { return c.bot.Copies(notice)[chat] == 1 })
}

// awaitDue waits until a chat's copy is stored as due at a moment.
func (b backstage) awaitDue(id, chat int64, at time.Time) {
	b.t.Helper()
	waitFor(b.t, "a copy to be due at "+at.String(), func() bool {
		return query[bool](b, `SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'copy' AND broadcast_id = ? AND chat_id = ? AND due_at = ?)`, id, chat, at)
	})
}

// rigFor gives a subtest a channel of its own on a server that it shares.
func (s site) rigFor(t *testing.T, shared *server, spec channelSpec) rig {
	s.t = t
	c := s.openChannel(shared, spec)
	c.api.t = t
	return rig{channel: c, site: s, server: shared, stage: s.backstage()}
}

// scheduleLocally launches the notice for the local time that clocks at UTC show after a while.
func (c channel) scheduleLocally(after time.Duration) (id int64, at time.Time) {
	c.api.t.Helper()
	id = c.prepare(notice)
	at = time.Now().UTC().Add(after).Truncate(time.Second)
	c.api.call(http.MethodPatch, broadcastPath(id), object{"send_at": at.Format(wallLayout), "send_zone": "subscriber"}).ok()
	c.api.launch(id)
	return id, at
}

// bringForward makes a schedule's local time the one that clocks at UTC show now, and returns that.
func (b backstage) bringForward(id int64) time.Time {
	b.t.Helper()
	at := time.Now().UTC().Truncate(time.Second)
	b.exec(`UPDATE broadcasts SET send_at = ?, starts_at = ? WHERE id = ?`, at.Format(wallLayout), at, id)
	return at
}
