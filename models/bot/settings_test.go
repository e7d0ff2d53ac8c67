package bot_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

func TestConfigureChangesOnlyWhatIsNamed(t *testing.T) {
	f := setup(t)
	want := f.connect(bot.UpdatesOff)
	configure := func(settings bot.Settings) {
		t.Helper()
		assert.Equal(t, want, must(f.Configure(t.Context(), admin, want.ID, settings))(t))
	}
	want.Rate, want.Paid, want.ReservedRate, want.ApprovalAbove = 500, true, 5, new(1000)
	configure(bot.Settings{Rate: new(500), Paid: new(true), ReservedRate: new(5), ApprovalAbove: new(1000)})
	want.Timezone, want.QuietHours, want.WelcomeText = "Asia/Tokyo", "22:00-08:00", "<b>Hi</b>\nthere"
	configure(bot.Settings{Timezone: new(" Asia/Tokyo"), QuietHours: new("22:00 – 8:00"), WelcomeText: new("<b>Hi</b>\r\nthere")})
	configure(bot.Settings{Rate: new(500)})
	want.Rate, want.Paid, want.ReservedRate, want.ApprovalAbove, want.WelcomeText = 30, false, 0, nil, ""
	configure(bot.Settings{Rate: new(30), Paid: new(false), ReservedRate: new(0), ApprovalRequired: new(false), WelcomeText: new("")})

	audit := f.audit()
	require.Len(t, audit, 4, "saving no change is not audited")
	assert.Contains(t, audit[1], "paid broadcasts from “off” to “on”")
}

func TestConfigureRefusesAllOrNothing(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesOff)
	for field, attempts := range map[string][]bot.Settings{
		"rate":           {{Rate: new(31)}, {Rate: new(-1)}},
		"reserved_rate":  {{ReservedRate: new(30)}, {ReservedRate: new(-1)}, {Rate: new(1000), Paid: new(true), ReservedRate: new(30)}},
		"timezone":       {{Rate: new(10), Timezone: new("Mars/Olympus")}, {Timezone: new("")}, {Timezone: new("Local")}},
		"quiet_hours":    {{QuietHours: new("22")}, {QuietHours: new("08:00-08:00")}, {QuietHours: new("25:00-08:00")}},
		"approval_above": {{ApprovalAbove: new(-1)}, {ApprovalAbove: new(1 << 31)}},
		"welcome_text":   {{WelcomeText: new("Hi<br>")}, {WelcomeText: new(strings.Repeat("a", 2001))}},
	} {
		for _, settings := range attempts {
			requireRefusal(t, errOf(f.Configure(t.Context(), admin, b.ID, settings)), models.CodeInvalid, field)
		}
	}
	assert.Equal(t, b, must(f.Get(t.Context(), admin, b.ID))(t))
	requireRefusal(t, errOf(f.Configure(t.Context(), admin, 0, bot.Settings{})), models.CodeNotFound, "")
}

func TestTopicKeepsItsKeyThroughEdits(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesOff)
	add := func(key, name string) (bot.Topic, error) {
		return f.AddTopic(t.Context(), admin, b.ID, bot.NewTopic{Key: key, TopicText: bot.TopicText{Name: &name, Frequency: new("Weekly")}})
	}
	want := must(add(" News ", "Product news"))(t)
	assert.Equal(t, "https://t.me/"+b.Username+"?start=news", b.DeepLink(want))

	requireRefusal(t, errOf(add("NEWS", "Again")), models.CodeConflict, "key")
	requireRefusal(t, errOf(add("other", " ")), models.CodeInvalid, "name")
	for _, key := range []string{"", "two words", "новости", strings.Repeat("k", 65)} {
		requireRefusal(t, errOf(add(key, "Name")), models.CodeInvalid, "key")
		requireRefusal(t, errOf(bot.FindTopic(f.db.With(t.Context()), b.ID, key)), models.CodeNotFound, "")
	}

	must(f.EditTopic(t.Context(), admin, b.ID, "News", bot.TopicChanges{TopicText: bot.TopicText{Description: new("Releases"), Frequency: new("")}}))(t)
	want.Description, want.Frequency = "Releases", ""
	assert.Equal(t, []bot.Topic{want}, must(f.Topics(t.Context(), admin, b.ID))(t))
}

func TestTestAccountsComeFromWritersOrByID(t *testing.T) {
	f := setup(t)
	id := f.connect(bot.UpdatesOff).ID
	require.NoError(t, f.db.With(t.Context()).Exec(`
		INSERT INTO subscribers (bot_id, chat_id, first_name, wrote_at)
		VALUES (?, 1, 'Earlier', now() - interval '1 hour'), (?, 2, 'Later', now()), (?, 3, 'Imported', NULL)`, id, id, id).Error)
	earlier, later := bot.Chat{ChatID: 1, FirstName: "Earlier"}, bot.Chat{ChatID: 2, FirstName: "Later"}
	assert.Equal(t, []bot.Chat{later, earlier}, must(f.TestCandidates(t.Context(), admin, id))(t))

	for _, chatID := range []int64{2, 2, -100, 7} {
		require.NoError(t, f.AddTestAccount(t.Context(), admin, id, chatID))
	}
	require.NoError(t, f.RemoveTestAccount(t.Context(), admin, id, 7))
	assert.Equal(t, []bot.Chat{{ChatID: -100}, later}, must(f.TestAccounts(t.Context(), admin, id))(t))
	assert.Equal(t, []bot.Chat{earlier}, must(f.TestCandidates(t.Context(), admin, id))(t))
	requireRefusal(t, f.AddTestAccount(t.Context(), admin, id, 0), models.CodeInvalid, "chat_id")

	for chatID := range int64(48) {
		require.NoError(t, f.AddTestAccount(t.Context(), admin, id, 100+chatID))
	}
	requireRefusal(t, f.AddTestAccount(t.Context(), admin, id, 999), models.CodeConflict, "")
}
