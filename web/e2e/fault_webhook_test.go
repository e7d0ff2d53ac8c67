package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func newWebhookRig(t testing.TB) rig {
	t.Helper()
	address := freeAddress(t)
	return newRig(t, channelSpec{settings: botSettings{Updates: "webhook"}}, "SLUICE_LISTEN="+address, "SLUICE_PUBLIC_URL=http://"+address)
}

func TestWebhookNeedsItsSecretLimitsSizeAndAnswersWithNoMethod(t *testing.T) {
	t.Parallel()
	r := newWebhookRig(t)
	url, secret := r.bot.Webhook()
	require.Equal(t, fmt.Sprintf("%s/webhooks/%d", r.server.url, r.botID), url)
	post := func(secret, body string) answer {
		return fetch(t, http.MethodPost, url, strings.NewReader(body), "Content-Type", "application/json", "X-Telegram-Bot-Api-Secret-Token", secret)
	}
	update := fmt.Sprintf(`{"update_id":1,"message":{"message_id":1,"date":%d,"chat":{"id":%d,"type":"private"},"text":"/subscribe %s"}}`,
		time.Now().Unix(), reader.ID, topic)

	post("", update).refused(http.StatusUnauthorized)
	post(secret+"x", update).refused(http.StatusUnauthorized)
	post(secret, "not an update").refused(http.StatusUnprocessableEntity)
	post(secret, `{"update_id":1,"message":{"entities":[`+strings.Repeat("0,", 500_000)+`0]}}`).refused(http.StatusUnprocessableEntity)
	post(secret, update+strings.Repeat(" ", 1<<20)).refused(http.StatusRequestEntityTooLarge)
	r.api.get(r.path("/subscribers/%d", reader.ID)).refused(http.StatusNotFound)

	// Intake must not need the lane, which a claim or a pause may hold.
	release := r.stage.obstruct(`SELECT FROM lanes FOR UPDATE`)
	accepted := post(secret, update)
	accepted.ok()
	require.Empty(t, accepted.body)
	require.Equal(t, []string{topic}, r.api.subscriber(r.botID, reader.ID).Topics)
	require.Empty(t, r.replies(reader.ID))
	release()
	r.drainReplies()
	require.Len(t, r.replies(reader.ID), 1)
}

func TestWebhookAcknowledgesOnlyWhatIsStored(t *testing.T) {
	t.Parallel()
	r := newWebhookRig(t)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	type backlog struct{ atTelegram, atSluice int }
	backlogs := func() backlog {
		type diagnosis struct {
			Webhook struct {
				PendingUpdates int `json:"pending_updates"`
			}
		}
		return backlog{
			atTelegram: decode[diagnosis](r.api.get(r.path("/diagnosis"))).Webhook.PendingUpdates,
			atSluice:   decode[struct{ Queued int }](r.api.get(r.path(""))).Queued,
		}
	}

	release := r.stage.obstruct(`LOCK TABLE updates IN SHARE MODE`)
	r.bot.Write(reader, "/subscribe "+topic)
	pid := r.stage.awaitObstructed("INSERT INTO updates")
	r.stage.exec(`SELECT pg_terminate_backend(?)`, pid)
	waitFor(t, "Telegram to offer the update again", func() bool { return r.stage.awaitObstructed("INSERT INTO updates") != pid })
	require.Equal(t, backlog{atTelegram: 1}, backlogs())

	release()
	r.awaitIntake()
	require.Equal(t, backlog{atSluice: 1}, backlogs())
	r.stage.skipWait(r.channel)
	r.drainReplies()
	require.Len(t, r.replies(reader.ID), 1)
	require.Equal(t, []string{topic}, r.api.subscriber(r.botID, reader.ID).Topics)
}
