package account

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

func (f fixture) audit(actor Actor, event Deed) {
	f.t.Helper()
	require.NoError(f.t, Audit(f.db.With(f.t.Context()), actor, event))
}

func entryIDs(entries []AuditEntry) (ids []int64) {
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

func TestAuditLogFilters(t *testing.T) {
	f := setup(t)
	f.audit(Actor{Name: "Editor", Via: ViaConsole}, Deed{Action: "broadcast.launch", Summary: i18n.Verbatim("Launched 50% off"), BotID: 1, BroadcastID: 7})
	f.audit(Actor{Name: "script", Via: ViaAPI}, Deed{Action: "broadcast.pause", Summary: i18n.Verbatim("Paused 500 chats"), BotID: 2, BroadcastID: 8})
	f.audit(Shell(), Deed{Action: "bot.connect", Summary: i18n.Verbatim("Connected"), BotID: 2, ChatID: -5})
	f.exec(`UPDATE audit_entries SET at = '2030-01-01Z'::timestamptz + id * interval '1 hour'`)
	second := time.Date(2030, 1, 1, 2, 0, 0, 0, time.UTC)

	for filter, want := range map[AuditFilter][]int64{
		{}:                             {3, 2, 1},
		{Actor: "edit"}:                {1},
		{Search: "50%"}:                {1},
		{Action: "broadcast"}:          {2, 1},
		{Action: "broadcast.pause"}:    {2},
		{Action: "bo"}:                 nil,
		{Via: ViaShell}:                {3},
		{BotID: 2}:                     {3, 2},
		{BotID: 2, BroadcastID: 8}:     {2},
		{ChatID: -5}:                   {3},
		{From: second}:                 {3, 2},
		{Until: second}:                {1},
		{Search: "'; SELECT 1; -- ?@"}: nil,
	} {
		page, err := f.AuditLog(t.Context(), Shell(), filter, models.PageRequest{})
		require.NoError(t, err)
		assert.Equal(t, want, entryIDs(page.Items), "%+v", filter)
	}
}

func TestEveryChangeOfAnAccountIsAudited(t *testing.T) {
	f := setup(t)
	ctx, user := t.Context(), f.user("one", Support)
	require.NoError(t, f.SignOut(ctx, user.actor(), f.session("one")))
	_, err := f.ChangePassword(ctx, user.actor(), PasswordChange{Current: password, New: password})
	require.NoError(t, err)
	_, err = f.ChangeRole(ctx, Shell(), user.ID, Operator)
	require.NoError(t, err)
	require.NoError(t, f.ResetPassword(ctx, Shell(), user.ID, password))
	require.NoError(t, f.RemoveUser(ctx, Shell(), user.ID))
	token, err := f.CreateToken(ctx, Shell(), NewToken{Name: "shop", Role: Support})
	require.NoError(t, err)
	require.NoError(t, f.RevokeToken(ctx, Shell(), token.ID))

	page, err := f.AuditLog(ctx, Shell(), AuditFilter{}, models.PageRequest{})
	require.NoError(t, err)
	var deeds []string
	for _, entry := range page.Items {
		deeds = append(deeds, entry.Actor+" "+string(entry.Action))
	}
	require.Equal(t, []string{
		"Shell token.revoke", "Shell token.create", "Shell user.remove", "Shell user.reset_password", "Shell user.change_role",
		"one user.change_password", "one user.sign_out", "one user.sign_in", "Shell user.create",
	}, deeds)
}

func TestTimelineTellsOfOneBroadcastAndNamesNoChat(t *testing.T) {
	f := setup(t)
	own, other := f.bot(), f.bot()
	f.exec(`INSERT INTO topics (bot_id, key, name) VALUES (?, 'news', 'News')`, own)
	f.exec(`INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author) VALUES (?, 'Made up', 'draft', 1, '{}', 'one')`, own)
	for _, event := range []Deed{{BroadcastID: 1}, {BroadcastID: 2}, {BroadcastID: 1, ChatID: 5}, {BroadcastID: 1}} {
		f.audit(Shell(), event)
	}

	entries, err := f.Timeline(t.Context(), Actor{Role: Support, Bots: AllBots()}, own, 1)
	require.NoError(t, err)
	require.Equal(t, []int64{1, 4}, entryIDs(entries))

	confined := Actor{Role: Admin, Bots: OnlyBots(other)}
	_, err = f.Timeline(t.Context(), confined, own, 1)
	require.Equal(t, models.CodeForbidden, outcome(err))
	entries, err = f.Timeline(t.Context(), confined, other, 1)
	require.NoError(t, err)
	require.Empty(t, entries)
}
