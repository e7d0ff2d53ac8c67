package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSavingOneSettingUndoesNobodyElses(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, atRate(1, 30))
	news.api.call(http.MethodPatch, news.path(""), object{"paid": true}).ok()
	b := server.browser()
	b.signInAs("admin")
	b.visit(news.path("/settings"))

	news.api.call(http.MethodPatch, news.path(""), object{"paid": false, "approval_required": true, "approval_above": 5}).ok()
	b.fill("quiet_hours", "22:00-08:00")
	b.press("Save settings")
	b.awaitText("paid broadcasts from “on” to “off”")
	b.screenshot("settings-conflict")
	b.press("Save settings")
	b.awaitText("The settings are saved.")

	saved := decode[object](news.api.get(news.path("")))
	assert.Subset(t, saved, object{"quiet_hours": "22:00-08:00", "paid": false, "approval_above": 5.0})
}

func TestSendingARefusedAudienceAgainUndoesNobodyElsesChange(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 1})
	r.api.addTopic(r.botID, "offers")
	admin := r.server.newAdmin("made-up")
	was := object{"topic": topic, "include": []object{{"kind": "chat_type", "values": []string{"private"}}}}
	theirs := object{"topic": "offers", "exclude": []object{{"kind": "joined_before", "date": "2020-01-01"}}}
	segment := r.path("/segments/%d", idOf(r.api.post(r.path("/segments"), object{"name": "Made up", "audience": was})))
	draft := broadcastPath(r.prepareWith(notice, object{"audience": was}))

	for _, form := range []struct{ page, record, method string }{{segment, segment, http.MethodPut}, {draft + "/audience", draft, http.MethodPatch}} {
		fieldsOf := func(page *goquery.Document) url.Values {
			page.Find("template").Remove()
			return formFields(page.Find(`form[action="` + form.page + `"]`))
		}
		mine := fieldsOf(admin.page(form.page))
		mine.Set("audience.languages", "pt")
		r.api.call(form.method, form.record, object{"name": "Made up", "audience": theirs}).ok()
		refused := admin.submit(form.page, mine)
		require.Equal(t, http.StatusConflict, refused.status)
		require.Equal(t, http.StatusSeeOther, admin.submit(form.page, fieldsOf(refused.page())).status)

		saved := decode[struct{ Audience json.RawMessage }](r.api.get(form.record)).Audience
		assert.JSONEq(t, `{"topic": "offers", "languages": ["pt"], "exclude": [{"kind": "joined_before", "date": "2020-01-01"}]}`, string(saved), form.page)
	}
}

func TestActingOnATokenKeepsItsPageOfTheList(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	admin := server.newAdmin("made-up")
	site.token("operator")
	site.token("support")
	second := admin.page("/settings/tokens?limit=1").Find("[rel=next]").AttrOr("href", "")
	revoke := admin.page(second).Find(`form[action*="/revoke"]`).AttrOr("action", "")
	require.Equal(t, second, admin.submit(revoke, nil).header.Get("Location"))
}

func TestScriptActsOnlyOnWhatItRead(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	news := site.openChannel(site.serve(), atRate(1, 30))
	change := func(read answer, fields object) answer {
		return news.api.call(http.MethodPatch, news.path(""), fields, "Sluice-Seen", read.header.Get("Sluice-Seen"))
	}
	read := news.api.get(news.path(""))

	changed := change(read, object{"rate": 20})
	changed.ok()
	stale := change(read, object{"rate": 10})
	stale.refused(http.StatusConflict)
	assert.Contains(t, string(stale.body), "rate from “30” to “20”")
	change(changed, object{"rate": 10}).ok()
}

func TestSigningInAgainAfterARefusedFormLeadsToItsPage(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, atRate(1, 30))
	b := server.browser()
	admin := server.newAdmin("made-up-admin")
	b.signIn("made-up-admin", testPassword)
	b.visit(news.path(""))
	b.fill("chat_id", "nobody")
	b.press("Add test account")
	b.awaitVisible("[data-refusal]")

	site.backstage().exec(`DELETE FROM sessions`)
	b.press("Add test account")
	b.fill("username", "made-up-admin")
	b.fill("password", testPassword)
	b.press("Sign in")
	b.awaitText("Test accounts")
	assert.Equal(t, news.path(""), read(b, chromedp.Evaluate[string](`location.pathname`)))

	require.Equal(t, http.StatusSeeOther, admin.tryPassword("made-up-admin", testPassword))
	for address, page := range map[string]string{
		"/settings/tokens/1/owner":                    "/settings/tokens",
		"/review/deliveries/7/give_up?broadcast_id=1": "/review/deliveries?broadcast_id=1",
		"/sign-out": "/",
	} {
		behind, err := url.Parse(admin.get(address).header.Get("Location"))
		require.NoError(t, err)
		assert.Equal(t, page, behind.RequestURI())
	}
}
