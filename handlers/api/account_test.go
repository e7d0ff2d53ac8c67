package api_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

func TestScriptManagesAUser(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).Token(account.Admin, 0)
	created := admin.JSON("POST", "/users", `{"username": "Helper", "password": "a made-up password", "role": "support"}`)
	path := fmt.Sprint("/users/", apptest.Decode[account.User](created, http.StatusCreated).ID)
	require.NotContains(t, created.Body, "argon2")

	require.Equal(t, http.StatusOK, admin.JSON("PUT", path+"/role", `{"role": "operator"}`).Status)
	require.Equal(t, account.Operator, apptest.Decode[account.User](admin.JSON("GET", path, ""), http.StatusOK).Role)
	require.Equal(t, http.StatusNoContent, admin.JSON("PUT", path+"/password", `{"password": "another password"}`).Status)
	require.Equal(t, http.StatusNoContent, admin.JSON("DELETE", path, "").Status)

	require.JSONEq(t, `{"items": [], "next": ""}`, admin.JSON("GET", "/users", "").Body)
	require.Equal(t, http.StatusNotFound, admin.JSON("DELETE", path, "").Status)
	require.Equal(t, http.StatusNotFound, admin.JSON("GET", "/users/helper", "").Status)
}

func TestScriptMakesAndRevokesAToken(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin, shop := app.Token(account.Admin, 0), app.Stranger()
	token := apptest.Decode[account.IssuedToken](admin.JSON("POST", "/tokens", `{"name": "shop", "role": "operator"}`), http.StatusCreated)
	shop.Header.Set("Authorization", "bearer "+token.Secret)

	require.JSONEq(t, `{"name": "shop", "role": "operator", "bot_id": null}`, shop.JSON("GET", "/me", "").Body)
	require.NotContains(t, admin.JSON("GET", "/tokens", "").Body, token.Secret)
	require.Equal(t, http.StatusNoContent, admin.JSON("DELETE", fmt.Sprint("/tokens/", token.ID), "").Status)

	refused := shop.JSON("GET", "/me", "")
	require.Equal(t, http.StatusUnauthorized, refused.Status)
	require.Equal(t, "Bearer", refused.Header.Get("WWW-Authenticate"))
}

func TestAuditLogIsFilteredPagedAndExportedWhole(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin := app.Token(account.Admin, 0)
	require.NoError(t, app.DB.With(t.Context()).Exec(`
		INSERT INTO audit_entries (at, actor, via, action, summary, chat_id)
		SELECT '2030-01-01Z'::timestamptz + n * interval '1 minute', '=1+1', 'api', 'made.up', 'Entry ' || n, -n
		FROM generate_series(1, 2500) n`).Error)
	list := func(query string) models.Page[account.AuditEntry] {
		return apptest.Decode[models.Page[account.AuditEntry]](admin.JSON("GET", "/audit?"+query, ""), http.StatusOK)
	}

	// That day ends in Tokyo 900 minutes after midnight UTC.
	const day = "action=made&until=2030-01-01&timezone=Asia/Tokyo&limit=800"
	first := list(day)
	require.Equal(t, "Entry 899", first.Items[0].Summary)
	require.Len(t, list(day+"&after="+first.Next).Items, 99)

	rows, err := csv.NewReader(strings.NewReader(admin.JSON("GET", "/audit.csv?action=made", "").Body)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2501)
	require.Equal(t, []string{"2030-01-01T00:01:00Z", "'=1+1", "api", "made.up", "Entry 1", "", "", "-1"}, rows[2500][1:])
	require.Len(t, list("action=audit.export").Items, 1)

	for _, query := range []string{"from=yesterday", "via=mail", "bot_id=x", "from=2030-01-01&timezone=Mars", "actor=%00"} {
		assert.Equal(t, http.StatusUnprocessableEntity, admin.JSON("GET", "/audit.csv?"+query, "").Status, query)
	}
}
