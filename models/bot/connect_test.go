package bot_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/connection"
	"example.com/sluice/sender/simulator"
)

func TestConnectStoresAPastedTokenEncrypted(t *testing.T) {
	f := setup(t)
	request := f.connection(bot.UpdatesPoll)
	request.Token = "\u200e " + request.Token + "\u00a0\r\n"
	b := must(f.Connect(t.Context(), admin, request))(t)

	assert.Equal(t, f.telegram.Username(), b.Username)
	assert.Equal(t, bot.FreeRate, b.Rate)
	assert.Equal(t, f.telegram.Token(), must(f.Credentials(t.Context(), b.ID))(t).Token.Reveal())
	var stored struct{ SealedToken []byte }
	require.NoError(t, f.db.With(t.Context()).Raw(`SELECT sealed_token FROM bots`).Scan(&stored).Error)
	assert.NotEmpty(t, stored.SealedToken)
	assert.NotContains(t, string(stored.SealedToken), f.telegram.Token())
	assert.Len(t, f.telegram.Commands(""), 1)
	assert.Len(t, f.audit(), 1)
}

func TestConnectRefusesBadRequestsAndStoresNothing(t *testing.T) {
	f := setup(t)
	tests := []struct {
		field  string
		change func(*bot.Connection)
	}{
		{"token", func(c *bot.Connection) { c.Token = "" }},
		{"token", func(c *bot.Connection) { c.Token = "bot" + c.Token }},
		{"token", func(c *bot.Connection) { c.Token += "/getMe?" }},
		{"token", func(c *bot.Connection) { c.Token += "x" }},
		{"updates", func(c *bot.Connection) { c.Updates = "" }},
		{"updates", func(c *bot.Connection) { c.Updates = "both" }},
		{"rate", func(c *bot.Connection) { c.Rate = new(0) }},
		{"rate", func(c *bot.Connection) { c.Rate = new(31) }},
		{"rate", func(c *bot.Connection) { c.Rate, c.Paid = new(1001), true }},
	}
	for _, test := range tests {
		request := f.connection(bot.UpdatesPoll)
		test.change(&request)
		err := errOf(f.Connect(t.Context(), admin, request))
		requireRefusal(t, err, models.CodeInvalid, test.field)
		assert.NotContains(t, err.Error(), f.telegram.Token())
	}

	f.server.RefuseConnections()
	requireRefusal(t, errOf(f.Connect(t.Context(), admin, f.connection(bot.UpdatesOff))), models.CodeUnavailable, "")
	assert.Empty(t, must(f.List(t.Context(), admin))(t))
}

func TestBotIsConnectedOnceEvenInARace(t *testing.T) {
	f := setup(t)
	codes := make([]models.Code, 3)
	var admins sync.WaitGroup
	for i := range codes {
		admins.Go(func() {
			codes[i] = models.CodeOf(errOf(f.Connect(t.Context(), admin, f.connection(bot.UpdatesWebhook))))
		})
	}
	admins.Wait()
	assert.ElementsMatch(t, []models.Code{"", models.CodeConflict, models.CodeConflict}, codes)
	assert.Equal(t, 1, f.telegram.Calls()["setWebhook"])
}

func TestTokenNeverPrintsItself(t *testing.T) {
	t.Parallel()
	const secret = "made-up-secret"
	credentials := bot.Credentials{Token: must(bot.ParseToken("1:" + secret))(t)}
	hidden := struct{ credentials bot.Credentials }{credentials}

	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+v %#v %s %q %+v %#v", credentials, credentials, credentials, credentials.Token, credentials.Token, hidden, hidden)
	require.NoError(t, json.NewEncoder(&out).Encode(credentials))
	slog.New(slog.NewTextHandler(&out, nil)).InfoContext(t.Context(), "call", "credentials", credentials, "token", credentials.Token)
	assert.NotContains(t, out.String(), secret)
}

func TestReplaceTokenTakesOnlyAWorkingTokenOfTheSameBot(t *testing.T) {
	f := setup(t)
	b, revoked := f.connect(bot.UpdatesPoll), f.telegram.Token()
	fresh := f.telegram.IssueToken()
	assert.ErrorContains(t, errOf(f.Diagnose(t.Context(), admin, b.ID)), "no longer accepts")

	for _, token := range []string{revoked, f.server.AddBot(simulator.BotConfig{}).Token()} {
		requireRefusal(t, errOf(f.ReplaceToken(t.Context(), admin, b.ID, token)), models.CodeInvalid, "token")
	}
	must(f.ReplaceToken(t.Context(), admin, b.ID, fresh))(t)
	credentials := must(f.Credentials(t.Context(), b.ID))(t)
	assert.Equal(t, fresh, credentials.Token.Reveal())
	assert.Equal(t, b.TokenRevision+1, credentials.Revision)
	assert.EqualValues(t, 250, must(f.StarBalance(t.Context(), admin, b.ID))(t))
}

func TestWrongKeyIsAClearErrorAndDestroysNothing(t *testing.T) {
	f := setup(t)
	b, wrong := f.connect(bot.UpdatesOff), f.withKey("some other key")

	assert.ErrorContains(t, errOf(wrong.Credentials(t.Context(), b.ID)), "SLUICE_SECRET_KEY")
	assert.ErrorContains(t, wrong.CheckKey(t.Context()), b.Handle())
	assert.ErrorContains(t, errOf(wrong.RotateKey(t.Context(), admin, "a third key")), "SLUICE_SECRET_KEY")
	require.NoError(t, f.CheckKey(t.Context()))

	// With the key lost for good, entering the token again is the way out.
	must(wrong.ReplaceToken(t.Context(), admin, b.ID, f.telegram.Token()))(t)
	assert.NoError(t, wrong.CheckKey(t.Context()))
}

func TestRotateKeyIsAllOrNothingAndRepeatable(t *testing.T) {
	f := setup(t)
	first := f.connect(bot.UpdatesOff)
	f.telegram = f.server.AddBot(simulator.BotConfig{})
	second := must(connection.NewStore(f.db, f.withKey("a stray key")).Connect(t.Context(), admin, f.connection(bot.UpdatesOff)))(t)

	require.Error(t, errOf(f.RotateKey(t.Context(), admin, "the new key")))
	must(f.Credentials(t.Context(), first.ID))(t)

	must(f.ReplaceToken(t.Context(), admin, second.ID, f.telegram.Token()))(t)
	assert.Equal(t, 2, must(f.RotateKey(t.Context(), admin, "the new key"))(t))
	assert.Zero(t, must(f.RotateKey(t.Context(), admin, "the new key"))(t))
	assert.Equal(t, f.telegram.Token(), must(f.withKey("the new key").Credentials(t.Context(), second.ID))(t).Token.Reveal())
	assert.Error(t, f.CheckKey(t.Context()))
	assert.NotContains(t, strings.Join(f.audit(), " "), "the new key")
}

func TestUseCasesCheckTheRoleAndTheBot(t *testing.T) {
	f := setup(t)
	id, ctx := f.connect(bot.UpdatesPoll).ID, t.Context()
	attempts := func(a account.Actor) map[account.Role][]error {
		return map[account.Role][]error{
			account.Support: {errOf(f.Get(ctx, a, id)), errOf(f.Topics(ctx, a, id))},
			account.Operator: {
				errOf(f.AddTopic(ctx, a, id, bot.NewTopic{})), errOf(f.EditTopic(ctx, a, id, "none", bot.TopicChanges{})),
				errOf(f.TestAccounts(ctx, a, id)), errOf(f.StarBalance(ctx, a, id)),
			},
			account.Admin: {
				errOf(f.Connect(ctx, a, bot.Connection{})), errOf(f.Configure(ctx, a, id, bot.Settings{})), errOf(f.ReplaceToken(ctx, a, id, "")),
				errOf(f.SetUpdates(ctx, a, id, bot.UpdateChoice{})), errOf(f.Diagnose(ctx, a, id)), f.PublishMenus(ctx, a, id),
				errOf(f.TestCandidates(ctx, a, id)), f.AddTestAccount(ctx, a, id, 1), f.RemoveTestAccount(ctx, a, id, 1),
				errOf(f.RotateKey(ctx, a, f.config.SecretKey)),
			},
		}
	}
	support := account.Actor{Role: account.Support, Bots: account.AllBots()}
	operator := account.Actor{Role: account.Operator, Bots: account.AllBots()}
	ranks := []account.Role{account.Support, account.Operator, account.Admin}
	stranger := account.Actor{Role: account.Admin, Bots: account.OnlyBots(id + 1)}
	for _, actor := range []account.Actor{support, operator, admin, stranger} {
		for needs, errs := range attempts(actor) {
			for i, err := range errs {
				refused := slices.Index(ranks, actor.Role) < slices.Index(ranks, needs) || !actor.Bots.Contains(id)
				assert.Equal(t, refused, models.CodeOf(err) == models.CodeForbidden, "%+v, use case %d of %s", actor, i, needs)
			}
		}
	}
	assert.Empty(t, must(f.List(ctx, stranger))(t))
}

// disconnectedWithQueue returns a bot whose messages were queued too late for its disconnection to see them.
func (f fixture) disconnectedWithQueue(messages int) bot.Bot {
	tx := f.db.With(f.t.Context())
	b := f.connect(bot.UpdatesOff)
	require.NoError(f.t, bot.ForgetToken(tx, b.ID))
	require.NoError(f.t, tx.Exec(`
		INSERT INTO deliveries (bot_id, chat_id, kind, message) SELECT ?, 7000000 + n, 'direct', '{}' FROM generate_series(1, ?::int) n`,
		b.ID, messages).Error)
	return b
}

func TestBotComesBackAtOnceWithoutWhatSlippedPastItsDisconnection(t *testing.T) {
	f := setup(t)
	b := f.disconnectedWithQueue(2)

	require.Equal(t, b.ID, f.connect(bot.UpdatesOff).ID)
	var statuses []string
	require.NoError(t, f.db.With(t.Context()).Raw(`SELECT status FROM deliveries`).Scan(&statuses).Error)
	require.Equal(t, []string{"cancelled", "cancelled"}, statuses)
}

func TestBotComesBackOnlyOnceALongQueueIsClosed(t *testing.T) {
	f := setup(t)
	tx := f.db.With(t.Context())
	b := f.disconnectedWithQueue(2001)

	require.ErrorContains(t, errOf(f.Connect(t.Context(), admin, f.connection(bot.UpdatesOff))), "still cancelling")
	require.True(t, must(bot.Find(tx, b.ID))(t).Disconnected())

	require.NoError(t, connection.WindUp(tx, admin, b.ID))
	require.Equal(t, b.ID, f.connect(bot.UpdatesOff).ID)
}
