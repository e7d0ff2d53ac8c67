package e2e

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/console"
)

// staleHand sends each form of the console as if its page had been drawn before a change.
type staleHand struct {
	visitor
	// typed is what goes into the fields that must not stay empty.
	typed map[string]string
	// tried holds, for each route, the facts that have been put to the test.
	tried map[string][]string
}

// sweep tries the forms of a page, and of the parts that it loads late.
func (h staleHand) sweep(path string) {
	page := h.page(path)
	forms := page.Find("form[method=post]")
	for _, late := range page.Find("[hx-get]").EachIter() {
		forms = forms.AddSelection(h.page(late.AttrOr("hx-get", ""), "HX-Request", "true").Find("form[method=post]"))
	}
	for _, form := range forms.EachIter() {
		h.try(path, form)
	}
}

func (h staleHand) try(page string, form *goquery.Selection) {
	t, action := h.server.t, form.AttrOr("action", "")
	pattern, blind := postRoute(t, action)
	if _, met := h.tried[pattern]; !met {
		h.tried[pattern] = nil
		// A refused form leaves its address in the browser, where a sign-in or the history asks for it.
		behind := h.page(action)
		assert.NotZero(t, behind.Find("main").Length(), "%s leads to no page", action)
		assert.Empty(t, behind.Find("[data-refusal]").Text(), "%s leads to an error", action)
	}
	if blind {
		return
	}
	fields := formFields(form)
	for name, value := range h.typed {
		if form.Find(`[name="`+name+`"]`).Length() > 0 && fields.Get(name) == "" {
			fields.Set(name, value)
		}
	}
	if fields.Has("count") {
		fields.Set("count", fields.Get("recipients"))
	}
	seen, err := url.ParseQuery(fields.Get("seen"))
	require.NoError(t, err)
	assert.NotEmpty(t, seen, "on %s, the form for %s carries nothing of what the person saw: give it ui.Seen", page, action)
	for fact := range seen {
		if slices.Contains(h.tried[pattern], fact) {
			continue
		}
		h.tried[pattern] = append(h.tried[pattern], fact)
		stale := maps.Clone(seen)
		stale.Set(fact, "something else")
		fields.Set("seen", stale.Encode())
		answer := h.submit(action, fields)
		refusal := answer.page().Find("[data-refusal]").Text()
		assert.Equal(t, http.StatusConflict, answer.status, "%s with another %s: %s", action, fact, refusal)
		assert.Contains(t, refusal, fact, "%s does not say what has changed", action)
	}
}

// postRoute returns the pattern of the route that takes a form, and whether it is excused from carrying facts.
func postRoute(t testing.TB, action string) (pattern string, blind bool) {
	t.Helper()
	for _, route := range new(console.Handler).Routes() {
		if route.Method == http.MethodPost && addressesOf(route.Path).MatchString(action) {
			return route.Path, route.WhyWithoutSeen != ""
		}
	}
	require.Fail(t, "no route takes a form at "+action)
	return "", false
}

// addressesOf matches the addresses of a route's pattern.
func addressesOf(pattern string) *regexp.Regexp {
	pattern = regexp.MustCompile(`:(id|bot|chat)\b`).ReplaceAllString(pattern, `-?\d+`)
	pattern = regexp.MustCompile(`:\w+`).ReplaceAllString(pattern, `[^/]+`)
	return regexp.MustCompile(`^(http://[^/]+)?` + pattern + `(\?|$)`)
}

func TestEveryChangingActionCarriesWhatThePersonSaw(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	hand := staleHand{visitor: server.newAdmin("made-up-admin"), tried: map[string][]string{}}
	room := showroom{rig: rig{channel: site.openChannel(server, polled(atRate(14, 100))), site: site, server: server, stage: site.backstage()}}
	room.fill()
	hand.typed = map[string]string{"token": room.bot.Token(), "text": "Made up", "ran_on": "yes", "accept_duplicates": "true"}
	for _, s := range room.screens {
		hand.sweep(s.path)
	}

	// These states would spoil the showroom's other screens.
	room.api.call(http.MethodPatch, room.path(""), object{"approval_required": false}).ok()
	for _, s := range room.screens {
		if strings.HasSuffix(s.path, "/correct") || strings.HasSuffix(s.path, "/confirm") {
			hand.sweep(s.path)
		}
	}
	server.newAdmin("made-up-heir")
	room.stage.exec(`UPDATE api_tokens SET suspended = true`)
	hand.sweep("/settings/tokens")
	room.stage.exec(`UPDATE bots SET restored_as_of = now()`)
	hand.sweep(room.path(""))
	room.stage.exec(`UPDATE installation SET standby_cause = 'restored', standby_since = now(), data_as_of = now()`)
	hand.sweep("/settings/standby")

	for _, route := range new(console.Handler).Routes() {
		if route.Method != http.MethodGet && route.WhyWithoutSeen == "" {
			assert.NotEmpty(t, hand.tried[route.Path], "no form for %s carried what the person saw: show one in the showroom, or mark the route Blind", route.Path)
		}
	}
}
