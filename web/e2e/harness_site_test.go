package e2e

import (
	"testing"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

const (
	testSecretKey = "a made-up key that only these tests use"

	// The chat that previews go to, the first subscriber's, and their topic.
	testChat  int64 = 42
	firstChat int64 = 1000
	topic           = "news"
)

// site is one installation: a database, a Telegram, and a shell whose commands use them.
type site struct {
	shell
	databaseURL string
	telegram    *simulator.Server
}

// newShell sets only what every test needs: a free port, and a simulator in Telegram's place.
func newShell(t testing.TB, telegram *simulator.Server) shell {
	return shell{t: t, env: []string{"SLUICE_LISTEN=127.0.0.1:0", "SLUICE_TELEGRAM_API_URL=" + telegram.URL}}
}

// newSite has a fresh database and no server yet. Each of env reads "NAME=value".
func newSite(t testing.TB, env ...string) site {
	t.Helper()
	if otherBuild == "" {
		return newSiteOn(t, dbtest.URL(t), env...)
	}
	// Another build has a schema of its own. This command migrates, and then finds nobody to change.
	site := newSiteOn(t, dbtest.EmptyURL(t), env...)
	site.run("user", "reset-password", "--username", "nobody")
	return site
}

// newSiteOn takes its database, such as that of a dbtest.Server which the test will crash.
func newSiteOn(t testing.TB, databaseURL string, env ...string) site {
	t.Helper()
	telegram := simulator.Start(t)
	shell := newShell(t, telegram).with(
		"SLUICE_DATABASE_URL="+databaseURL, "SLUICE_SECRET_KEY="+testSecretKey, "SLUICE_DATA_DIR="+t.TempDir(),
	).with(env...)
	return site{shell: shell, databaseURL: databaseURL, telegram: telegram}
}

// channel is a connected bot with a test account and one topic, ready to broadcast.
type channel struct {
	api   apiClient
	botID int64
	// bot is Telegram's side: its faults, its people and its ledger.
	bot   *simulator.Bot
	chats []int64
	paid  bool
}

// channelSpec describes a channel. The zero value has no subscribers, no limits and no updates.
type channelSpec struct {
	subscribers int
	// settings.Token is filled in. Only a paid bot, in a paid broadcast, goes above 30 a second.
	settings botSettings
	telegram simulator.BotConfig
}

// fast lets a channel's broadcasts go at 1,000 a second, for tests that are not about the pace.
func fast(subscribers int) channelSpec {
	return channelSpec{
		subscribers: subscribers,
		settings:    botSettings{Rate: 1000, Paid: true},
		telegram:    simulator.BotConfig{Stars: 1_000_000},
	}
}

// openChannel sets a channel up through a server's API, as an admin.
func (s site) openChannel(server *server, spec channelSpec) channel {
	s.t.Helper()
	c := channel{
		api:   server.api(s.token("admin")),
		bot:   s.telegram.AddBot(spec.telegram),
		chats: chatRange(firstChat, spec.subscribers),
		paid:  spec.settings.Paid,
	}
	spec.settings.Token = c.bot.Token()
	if spec.settings.Updates == "" {
		spec.settings.Updates = "off"
	}
	c.botID = c.api.connectBot(spec.settings).ID
	c.api.addTopic(c.botID, topic)
	c.api.addTestAccount(c.botID, testChat)
	if len(c.chats) > 0 {
		c.api.importChats(c.botID, topic, c.chats)
	}
	return c
}

// through is the same channel, seen through another server.
func (c channel) through(server *server) channel {
	c.api.server = server
	return c
}

// draft describes a broadcast to the channel's topic, paid if the bot is.
func (c channel) draft(text string) draft {
	return draft{BotID: c.botID, Name: unique("Broadcast"), Audience: draftAudience{Topic: topic}, Content: english(text), Paid: c.paid}
}

// prepare drafts and previews a broadcast, and returns its id. Script faults after it, then launch.
func (c channel) prepare(text string) int64 {
	c.api.t.Helper()
	id := c.api.createDraft(c.draft(text)).ID
	c.api.preview(id)
	return id
}
