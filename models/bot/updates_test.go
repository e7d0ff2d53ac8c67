package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/simulator"
)

func TestUpdatesOffTouchesNothingOfTheOtherProgram(t *testing.T) {
	f := setup(t)
	f.telegram.SetWebhook(f.otherProgram, "")
	b := f.connect(bot.UpdatesOff)
	must(f.SetUpdates(t.Context(), admin, b.ID, bot.UpdateChoice{Updates: bot.UpdatesOff, TakeOver: true}))(t)
	must(f.ReplaceToken(t.Context(), admin, b.ID, f.telegram.Token()))(t)
	requireRefusal(t, f.PublishMenus(t.Context(), admin, b.ID), models.CodeConflict, "")

	assert.Equal(t, map[string]int{"getMe": 2}, f.telegram.Calls())
	assert.Empty(t, must(f.ListenedBots(t.Context()))(t))
	assert.True(t, must(f.Diagnose(t.Context(), admin, b.ID))(t).Healthy)
}

func TestTakingOverIsExplicitAndRecordsOnlyTheOldHost(t *testing.T) {
	for _, mode := range []bot.UpdateMode{bot.UpdatesPoll, bot.UpdatesWebhook} {
		t.Run(string(mode), func(t *testing.T) {
			f := setup(t)
			theirs, host := f.otherProgram+"/made-up-secret", strings.Split(f.otherProgram, "/")[2]
			f.telegram.SetWebhook(theirs, "")
			request := f.connection(mode)

			err := errOf(f.Connect(t.Context(), admin, request))
			requireRefusal(t, err, models.CodeConflict, bot.TakeOverField)
			assert.ErrorContains(t, err, host+". ")
			assert.Equal(t, theirs, f.webhookURL())
			assert.Empty(t, must(f.List(t.Context(), admin))(t))

			request.TakeOver = true
			b := must(f.Connect(t.Context(), admin, request))(t)
			assert.NotEqual(t, theirs, f.webhookURL())
			diagnosis := must(f.Diagnose(t.Context(), admin, b.ID))(t)
			assert.True(t, diagnosis.Healthy, diagnosis.Summary.String())
			assert.Equal(t, host, diagnosis.FormerWebhook)
			assert.Regexp(t, " at "+host+"$", f.audit()[0])
		})
	}
}

func TestWebhookSecretAdmitsOnlyTheCurrentWebhook(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesWebhook)
	url, secret := f.telegram.Webhook()
	assert.Equal(t, fmt.Sprintf("%swebhooks/%d", f.config.PublicURL, b.ID), url)
	assert.Equal(t, b, must(f.AdmitWebhookCall(t.Context(), b.ID, secret))(t))
	refused := func(botID int64, secret string) {
		t.Helper()
		requireRefusal(t, errOf(f.AdmitWebhookCall(t.Context(), botID, secret)), models.CodeUnauthorized, "")
	}
	refused(b.ID, "")
	refused(b.ID, secret+"x")
	refused(b.ID+1, secret)

	must(f.SetUpdates(t.Context(), admin, b.ID, bot.UpdateChoice{Updates: bot.UpdatesPoll}))(t)
	assert.Empty(t, f.webhookURL(), "Sluice's own webhook goes without a take-over")
	refused(b.ID, secret)
	refused(b.ID, "")
}

func TestTurningUpdatesOffLeavesAnotherProgramsWebhook(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesWebhook)
	f.telegram.SetWebhook(f.otherProgram, "")
	diagnosis := must(f.Diagnose(t.Context(), admin, b.ID))(t)
	assert.False(t, diagnosis.Healthy)
	assert.Equal(t, bot.OwnerOther, diagnosis.Owner)

	requireRefusal(t, errOf(f.SetUpdates(t.Context(), admin, b.ID, bot.UpdateChoice{Updates: bot.UpdatesPoll})), models.CodeConflict, bot.TakeOverField)
	must(f.SetUpdates(t.Context(), admin, b.ID, bot.UpdateChoice{Updates: bot.UpdatesOff, TakeOver: true}))(t)
	assert.Equal(t, f.otherProgram, f.webhookURL())
}

func TestWebhookThatCannotBeSetChangesNothing(t *testing.T) {
	f := setup(t)
	b, toWebhook := f.connect(bot.UpdatesPoll), bot.UpdateChoice{Updates: bot.UpdatesWebhook}
	f.telegram.Script(simulator.Rule{Method: "setWebhook", Fault: simulator.Reject(400, "Bad Request: bad webhook: An HTTPS URL must be provided for webhook")})
	assert.ErrorContains(t, errOf(f.SetUpdates(t.Context(), admin, b.ID, toWebhook)), "An HTTPS URL must be provided")

	f.config.PublicURL = ""
	assert.ErrorContains(t, errOf(bot.NewStore(f.db, f.config).SetUpdates(t.Context(), admin, b.ID, toWebhook)), "SLUICE_PUBLIC_URL")
	assert.Equal(t, b, f.listenedBot().Bot)
}

func TestDiagnosisSeesAWebhookThatFailsOrIsGone(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesWebhook)
	f.telegram.Write(simulator.Person{ID: 1}, "/start") // The fixture's site answers 404.
	var diagnosis bot.Diagnosis
	require.Eventually(t, func() bool {
		diagnosis, _ = f.Diagnose(t.Context(), admin, b.ID)
		return diagnosis.Webhook.LastErrorAt != nil
	}, 30*time.Second, 10*time.Millisecond)
	assert.False(t, diagnosis.Healthy)
	assert.EqualValues(t, 1, diagnosis.Webhook.PendingUpdates)
	assert.Contains(t, diagnosis.Webhook.LastError, "404")

	f.telegram.SetWebhook("", "")
	assert.Contains(t, must(f.Diagnose(t.Context(), admin, b.ID))(t).Summary.String(), "has been removed")
}

func TestIntakeFaultShowsUntilItIsMended(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesPoll)
	listening := f.listenedBot()
	fail := func() (faults []bot.IntakeFault) {
		t.Helper()
		require.NoError(t, f.RecordFault(t.Context(), listening, bot.FaultOtherPoller, "Conflict"))
		for _, trouble := range must(f.Troubles(t.Context(), admin))(t) {
			faults = append(faults, *trouble.Fault)
		}
		return faults
	}
	first := fail()
	require.Len(t, first, 1)
	assert.Equal(t, first, fail(), "it keeps the time at which it began")
	diagnosis := must(f.Diagnose(t.Context(), admin, b.ID))(t)
	assert.False(t, diagnosis.Healthy)
	assert.Contains(t, diagnosis.Summary.String(), "Stop that program")

	f.hear()
	assert.Empty(t, must(f.Troubles(t.Context(), admin))(t))

	fail()
	must(f.ReplaceToken(t.Context(), admin, b.ID, f.telegram.IssueToken()))(t)
	assert.Empty(t, fail(), "a poll with the old token does not count")

	listening = f.listenedBot()
	fail()
	must(f.SetUpdates(t.Context(), admin, b.ID, bot.UpdateChoice{Updates: bot.UpdatesOff}))(t)
	assert.Empty(t, fail(), "nor does one that ends after polling was turned off")
}
