package e2e

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/console"
)

var (
	//go:embed testdata/axe/axe.min.js
	axeScript string
	//go:embed testdata/inspect.js
	inspectScript string
)

var looks = []struct {
	name, theme   string
	width, height int64
}{
	{"dark-phone", "dark", phoneWidth, phoneHeight},
	{"light-wide", "light", wideWidth, wideHeight},
}

// inspector is a browser that judges pages, and remembers every address it has loaded.
type inspector struct {
	*browser
	loaded []string
}

// inspect requires of the page on show that text stayed text, that nothing
// overflows and that axe-core finds no violation, in each of the looks.
func (i *inspector) inspect(name string) {
	i.t.Helper()
	i.await("the parts that load late", `!document.querySelector(".htmx-request, .htmx-settling")`)
	i.do(chromedp.Evaluate[chromedp.Void](axeScript + ";" + inspectScript))
	for _, look := range looks {
		i.do(chromedp.EmulateViewport(look.width, look.height))
		for _, fault := range i.faults(look.theme) {
			i.t.Errorf("%s, %s: %s", name, look.name, fault)
		}
		i.capture("screens-" + name + "-" + look.name)
	}
	i.loaded = append(i.loaded, read(i.browser, chromedp.Evaluate[[]string](
		`performance.getEntries().filter((entry) => entry.responseStatus === 200).map((entry) => entry.name)`))...)
}

func (i *inspector) faults(theme string) []string {
	i.t.Helper()
	return read(i.browser, chromedp.Evaluate[[]string](`inspect(`+jsString(theme)+`)`, chromedp.EvalAwaitPromise))
}

// requireSharpEyes spoils the page that was inspected last, to show that each check can fail.
func (i *inspector) requireSharpEyes() {
	i.t.Helper()
	spoiled := hostile + `<input><pre class="card text-nowrap">` + strings.Repeat("wide ", 100) + `</pre>`
	i.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("main").insertAdjacentHTML("beforeend", ` + jsString(spoiled) + `)`))
	found := strings.Join(i.faults("light"), "\n")
	for _, fault := range []string{"text became markup", "px of content in", "axe label"} {
		require.Contains(i.t, found, fault)
	}
}

func (i *inspector) open(s screen) {
	i.t.Helper()
	i.visit(s.path)
	i.inspect(s.name)
	i.loaded = append(i.loaded, s.path)
	if !s.plain {
		shown := read(i.browser, chromedp.Evaluate[bool](`document.querySelector("main").textContent.includes(`+jsString(hostile)+`)`))
		assert.True(i.t, shown, "%s does not show the hostile text as it was written", s.name)
	}
}

// chooseSegment inspects a draft's audience with the showroom's segment copied in.
// It then saves, or signing out would ask about the unsaved work.
func (i *inspector) chooseSegment(draftID int64) {
	i.t.Helper()
	i.visit(broadcastPath(draftID) + "/audience")
	i.choose("#segment", "1")
	i.await("the count of the segment's rule", `document.querySelector("[data-rules=exclude] output")?.textContent`)
	i.inspect("audience-from-segment")
	assert.Equal(i.t, `"`+strings.ReplaceAll(hostile, `"`, `""`)+`"`,
		read(i.browser, chromedp.Evaluate[string](`document.querySelector('[name="exclude.values"]').value`)))
	i.press("Save and continue")
	i.await("the next step", `!location.pathname.endsWith("/audience")`)
}

// followLinks requires that no screen offers the signed-in role a link that is dead or refused.
func (i *inspector) followLinks(role string, screens []screen) {
	i.t.Helper()
	var paths []string
	for _, s := range screens {
		paths = append(paths, s.path)
	}
	list, err := json.Marshal(paths)
	require.NoError(i.t, err)
	statuses := read(i.browser, chromedp.Evaluate[map[string]int](inspectScript+`followLinks(`+string(list)+`)`, chromedp.EvalAwaitPromise))
	require.Contains(i.t, statuses, "/broadcasts")
	for link, status := range statuses {
		assert.Equal(i.t, http.StatusOK, status, "a link for the role %s: %s", role, link)
	}
}

// requireEveryRoute fails for a page of the route table that was never loaded.
// Downloads and the menu's count are not pages, and the watches on an approval and a conversation answer with a header alone.
func (i *inspector) requireEveryRoute() {
	i.t.Helper()
	for _, route := range new(console.Handler).Routes() {
		noPage := slices.ContainsFunc([]string{".csv", "/export", "/file", "/approval-watch", "/exists", "/unread"}, func(end string) bool { return strings.HasSuffix(route.Path, end) })
		if route.Method == http.MethodGet && !noPage && !slices.ContainsFunc(i.loaded, addressesOf(route.Path).MatchString) {
			i.t.Errorf("nothing loaded %s: add it to the showroom", route.Path)
		}
	}
}

func TestEveryScreenIsSafeAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	i := inspector{browser: server.browser()}
	i.expectError(`status of 40[34]\b`)

	i.open(screen{name: "sign-in", path: "/sign-in", plain: true})
	i.requireSharpEyes()
	i.open(screen{name: "set-up", path: server.setupLink(), plain: true})
	i.fill("username", hostile)
	i.fill("password", testPassword)
	i.press("Create the account")
	i.awaitVisible(".rail")
	i.inspect("welcome")
	i.open(screen{name: "sandbox-closed", path: "/sandbox", plain: true})

	room := showroom{rig: rig{channel: site.openChannel(server, polled(atRate(14, 100))), site: site, server: server, stage: site.backstage()}}
	room.fill()
	for _, s := range room.screens {
		i.open(s)
	}
	i.chooseSegment(room.hostileDraft(hostileContent("Segmented"), object{}))
	i.open(screen{name: "not-found", path: "/broadcasts/999", plain: true})
	i.requireEveryRoute()

	i.followLinks("admin", room.screens)
	for _, role := range []string{"operator", "support"} {
		i.signOut()
		i.signInAs(role)
		i.followLinks(role, room.screens)
	}
}
