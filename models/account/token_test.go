package account

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func (f fixture) bot() (id int64) {
	f.t.Helper()
	require.NoError(f.t, f.db.With(f.t.Context()).Raw(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates)
		VALUES ((random() * 1e9)::bigint, 'made_up_bot', '', 'off') RETURNING id`).Scan(&id).Error)
	return id
}

func (f fixture) onlyToken() Token {
	f.t.Helper()
	page, err := f.Tokens(f.t.Context(), Shell(), models.PageRequest{})
	require.NoError(f.t, err)
	require.Len(f.t, page.Items, 1)
	return page.Items[0]
}

func TestTokenActsWithItsRoleOnItsBotForItsMaker(t *testing.T) {
	f := setup(t)
	maker, botID := f.user("maker", Admin), f.bot()
	token, err := f.CreateToken(t.Context(), maker.actor(), NewToken{Name: "shop", Role: Operator, BotID: botID})
	require.NoError(t, err)

	actor, err := f.replica().TokenActor(t.Context(), token.Secret)

	require.NoError(t, err)
	require.Equal(t, Actor{Name: "shop", Role: Operator, Via: ViaAPI, UserID: maker.ID, Bots: OnlyBots(botID)}, actor)
}

func TestTokenNotesItsUseOnceAMinute(t *testing.T) {
	f := setup(t)
	token, err := f.CreateToken(t.Context(), Shell(), NewToken{Name: "shop", Role: Support})
	require.NoError(t, err)
	use := func() time.Time {
		_, err := f.TokenActor(t.Context(), token.Secret)
		require.NoError(t, err)
		return *f.onlyToken().LastUsedAt
	}
	require.Nil(t, f.onlyToken().LastUsedAt)

	first := use()
	require.Equal(t, first, use())
	f.exec(`UPDATE api_tokens SET last_used_at = last_used_at - interval '61 seconds'`)
	require.True(t, use().After(first))
}

func TestTokenStopsWorking(t *testing.T) {
	for status, stop := range map[TokenStatus]func(fixture, int64){
		TokenExpired: func(f fixture, _ int64) { f.exec(`UPDATE api_tokens SET expires_at = now()`) },
		TokenRevoked: func(f fixture, id int64) {
			require.NoError(f.t, f.RevokeToken(f.t.Context(), Shell(), id))
			require.NoError(f.t, f.RevokeToken(f.t.Context(), Shell(), id))
		},
	} {
		t.Run(string(status), func(t *testing.T) {
			f := setup(t)
			token, err := f.CreateToken(t.Context(), Shell(), NewToken{Name: "shop", Role: Admin, ExpiresAt: new(time.Now().Add(time.Hour))})
			require.NoError(t, err)
			require.Equal(t, TokenActive, token.Status)

			stop(f, token.ID)

			_, err = f.TokenActor(t.Context(), token.Secret)
			require.Equal(t, models.CodeUnauthorized, models.CodeOf(err))
			require.EqualError(t, err, "This API token is "+string(status)+".")
			require.Equal(t, status, f.onlyToken().Status)
			require.Nil(t, f.onlyToken().LastUsedAt)
		})
	}
}

func TestCreateTokenNamesTheFieldAtFault(t *testing.T) {
	f := setup(t)
	for field, input := range map[string]NewToken{
		"name":       {Role: Admin},
		"role":       {Name: "shop", Role: "root"},
		"bot_id":     {Name: "shop", Role: Admin, BotID: f.bot() + 1},
		"expires_at": {Name: "shop", Role: Admin, ExpiresAt: new(time.Now().Add(-time.Hour))},
	} {
		_, err := f.CreateToken(t.Context(), Shell(), input)
		var refusal *models.Error
		require.ErrorAs(t, err, &refusal, field)
		require.Equal(t, field, refusal.Field)
	}
}
