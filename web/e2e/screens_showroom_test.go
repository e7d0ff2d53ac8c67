package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// hostile tries to leave an attribute, a field and the text, and ends in a word wider than a phone.
var hostile = `" data-hostile='"></textarea><x-hostile>&amp;{{7*7}} ` + strings.Repeat("w", 47)

// screen is one page in one state.
type screen struct {
	name, path string
	// plain says that nothing on it comes from people or from Telegram.
	plain bool
}

// showroom fills an installation with made-up things in every state, and lists the screens that show them.
type showroom struct {
	rig
	screens []screen
}

func (s *showroom) show(name, path string) {
	s.screens = append(s.screens, screen{name: name, path: path})
}

func (s *showroom) showPlain(name, path string) {
	s.screens = append(s.screens, screen{name: name, path: path, plain: true})
}

func (s *showroom) showBroadcast(name string, id int64, pages ...string) {
	for _, page := range pages {
		s.show(strings.TrimSuffix(name+"-"+page, "-"), strings.TrimSuffix(broadcastPath(id)+"/"+page, "/"))
	}
}

func idOf(a answer) int64 {
	a.t.Helper()
	return decode[struct{ ID int64 }](a).ID
}

func (s *showroom) fill() {
	s.api.token = decode[struct{ Secret string }](s.api.post("/tokens", object{"name": hostile, "role": "admin"})).Secret
	s.addPeople()
	s.addTags()
	s.addSources()
	s.addImports()
	s.addImportsThatAsk()
	s.addDrafts()
	s.addSheets()
	s.addEndedBroadcasts()
	s.addInbox()
	s.addBroadcastsUnderWay()
	s.addHeldBot()
	s.addWaysOut()
	s.api.post("/alerts", object{"chat_id": 43, "via_bot_id": s.botID, "events": []string{"halted", "lane_held"}}).ok()
	s.api.post("/sandbox", nil).ok()
	s.api.post("/sandbox/chat", object{"text": hostile}).ok()

	s.show("overview", "/")
	s.show("broadcasts", "/broadcasts")
	s.show("review", "/review")
	s.show("failures", "/failures")
	s.show("lookup", fmt.Sprintf("/lookup?chat=%d", firstChat))
	s.show("sandbox", "/sandbox")
	s.show("bots", "/bots")
	s.showPlain("bot-new", "/bots/new")
	s.show("bot", s.path(""))
	s.show("bot-updates", s.path("/updates"))
	s.show("bot-settings", s.path("/settings"))
	s.show("users", "/settings/users")
	s.show("user", "/settings/users/1")
	s.show("tokens", "/settings/tokens")
	s.show("audit", "/settings/audit")
	s.showPlain("standby", "/settings/standby")
	s.showPlain("alerts", "/settings/alerts")
	s.show("account", "/account")
	s.showPlain("api-docs", "/api/docs")
}

func (s *showroom) addPeople() {
	s.bot.Rename(s.bot.Username(), hostile)
	s.stage.exec(`UPDATE bots SET name = ?`, hostile)
	s.stage.exec(`INSERT INTO updates (bot_id, update_id, chat_id, sent_at, error, payload) VALUES (?, -1, 0, now(), ?, ?)`, s.botID, hostile, hostile)
	s.api.call(http.MethodPatch, s.path(""), object{"welcome_text": html.EscapeString(hostile)}).ok()
	s.api.call(http.MethodPatch, s.path("/topics/%s", topic), object{"name": hostile, "description": hostile, "frequency": hostile, "name_translations": object{"de": hostile}}).ok()
	for _, person := range []simulator.Person{
		{ID: firstChat, FirstName: hostile, LastName: hostile, Username: strings.Repeat("w", 32), Language: "ru"},
		{ID: testChat, FirstName: hostile},
		{ID: firstChat + 1, FirstName: hostile, GroupID: -100500, GroupTitle: hostile},
	} {
		s.bot.Write(person, "/status")
	}
	s.awaitIntake()
	attribute := strings.Repeat("w", 64)
	s.putSubscriber(firstChat, object{"attributes": object{attribute: hostile}, "timezone": "America/Argentina/Buenos_Aires"})
	segment := idOf(s.api.post(s.path("/segments"), object{"name": hostile, "audience": object{
		"topic": topic, "exclude": []object{{"kind": "attribute", "attribute": attribute, "values": []string{hostile}}},
	}}))
	s.show("topic", s.path("/topics/%s", topic))
	s.show("subscribers", "/subscribers")
	s.show("subscriber", s.path("/subscribers/%d", firstChat))
	s.show("growth", s.path("/growth"))
	s.show("segments", s.path("/segments"))
	s.show("segment", s.path("/segments/%d", segment))
	s.show("segment-as-list", s.path("/subscribers?segment_id=%d", segment))
	s.show("segment-new", s.path("/segments/new"))
}

func (s *showroom) addImports() {
	var file bytes.Buffer
	require.NoError(s.api.t, csv.NewWriter(&file).WriteAll([][]string{
		{"chat_id", "first_name", hostile, "status"}, {"7000001", hostile, hostile, hostile}, {"7000002", "Made-up", "", "active"}, {hostile, "Rejected", "", ""},
	}))
	upload := func(draft string) int64 {
		query := url.Values{"topic": {topic}, "consent": {hostile}, "file_name": {hostile}, "draft": {draft}, "meaning": {"4:" + hostile + ":stays"}}
		return idOf(s.api.call(http.MethodPost, s.path("/imports?%s", query.Encode()), bytes.NewReader(file.Bytes())))
	}
	unchecked, checked, done := upload("true"), upload("true"), upload("false")
	s.api.post(fmt.Sprintf("/imports/%d/check", checked), nil).ok()
	s.api.awaitImport(done)
	s.show("imports", s.path("/imports"))
	s.show("import-opt-outs", s.path("/imports/opt-outs"))
	s.show("import-columns", fmt.Sprintf("/imports/%d", unchecked))
	s.show("import-dry-run", fmt.Sprintf("/imports/%d", checked))
	s.show("import-done", fmt.Sprintf("/imports/%d", done))

	load := func(rows string) int64 {
		query := url.Values{"topic": {topic}, "consent": {hostile}, "file_name": {hostile}}
		return s.api.awaitImport(idOf(s.api.call(http.MethodPost, s.path("/imports?%s", query.Encode()), strings.NewReader("chat_id,status,first_name\n"+rows)))).ID
	}
	undone, wrong := load("7000011,active,Made-up\n7000012,unsubscribed\n"), load("7000013,active,Made-up\n7000014,unsubscribed\n")
	s.api.undoImport(undone)
	s.show("import-undo", fmt.Sprintf("/imports/%d/undo", wrong))
	s.show("import-undone", fmt.Sprintf("/imports/%d", undone))
}

// addImportsThatAsk shows the choice of a sheet, of hidden rows, of a mirror's limit and of an encoding.
func (s *showroom) addImportsThatAsk() {
	draft := func(more, file string) string {
		return fmt.Sprint("/imports/", idOf(s.api.call(http.MethodPost, s.path("/imports?draft=true&file_name=%s&%s", url.QueryEscape(hostile), intoTopic+topic+more), strings.NewReader(file))))
	}
	list := [][]any{{hostile}, {"chat_id", "timezone"}, {7000003, hostile}, {7000004}}
	workbook := workbookOf(s.api.t, []int{4}, list, list)
	checked := draft("&sheet=Sheet1", workbook)
	s.api.post(checked+"/check", nil).ok()
	waitFor(s.api.t, "the dry run to end", func() bool { return decode[apiImport](s.api.get(checked)).Status == "checked" })
	s.show("import-sheets", draft("", workbook))
	s.show("import-hidden-rows", checked)
	mirror := draft("&mode=mirror&max_removed_percent=0", "chat_id\n7000006\n")
	s.api.post(mirror+"/check", nil).ok()
	waitFor(s.api.t, "the dry run to end", func() bool { return decode[apiImport](s.api.get(mirror)).Status == "checked" })
	s.show("import-mirror", s.path("/imports?mode=mirror"))
	s.show("import-mirror-over-limit", mirror)
	s.show("import-encoding", draft("&encoding=windows-1251", "chat_id;\xc8\xec\xff\n7000005;\xc0\xed\xed\xe0\n"))
}

// hostileContent has two languages and a button. Faults are aimed by the marker.
func hostileContent(marker string) object {
	// Braces in a message's own text open a placeholder.
	words := strings.ReplaceAll(hostile, "{{7*7}}", "")
	variant := object{
		"text":    "<b>" + marker + "</b>, {{first_name}}\n" + html.EscapeString(words),
		"buttons": [][]object{{{"text": words, "url": "https://example.com/?" + url.QueryEscape(hostile)}, {"text": words, "answer": "<i>yes</i>", "tag": "<i>keen</i>"}}},
	}
	return object{"default_language": "en", "variants": object{"en": variant, "ru": variant}, "unsubscribe_button": true}
}

func (c channel) hostileDraft(content, options object) int64 {
	d := c.draft("")
	d.Name, d.Content = hostile, content
	id := c.api.createDraft(d).ID
	c.api.call(http.MethodPatch, broadcastPath(id), options).ok()
	return id
}

func (c channel) launchHostile(marker string, options object, faults ...simulator.Rule) int64 {
	id := c.hostileDraft(hostileContent(marker), options)
	c.api.preview(id)
	for _, rule := range faults {
		rule.Contains = marker
		c.bot.Script(rule)
	}
	c.api.launch(id)
	return id
}

func (s *showroom) addDrafts() {
	upload := func(kind string, data []byte) object {
		query := url.Values{"name": {hostile}, "kind": {kind}}
		return object{"kind": kind, "id": idOf(s.api.call(http.MethodPost, "/media?"+query.Encode(), bytes.NewReader(data)))}
	}
	letter := hostileContent("A document")
	letter["media"] = []object{upload("document", []byte("Made up"))}
	s.show("broadcast-new", "/broadcasts/new")
	s.showBroadcast("draft", s.hostileDraft(letter, object{}), "write", "preview")

	ready := s.hostileDraft(letter, object{"canary_count": 5, "urgent": true, "audience": object{"topic": topic, "segment_id": 1}})
	album := english("An **album** for {{first_name}}")
	photo := func(shade uint8) object { return upload("photo", madeUpPhoto(s.api.t, shade)) }
	album["media"] = []object{photo(0), photo(100), photo(200)}
	s.api.saveContent(ready, album)
	s.api.preview(ready)
	s.showBroadcast("ready", ready, "write", "versions", "audience", "preview", "options", "confirm")
}

func (s *showroom) addEndedBroadcasts() {
	lost, refused := s.chats[2], s.chats[3]
	completed := s.launchHostile("Completed", object{},
		simulator.Rule{ChatID: lost, Fault: simulator.CutOff()},
		simulator.Rule{ChatID: refused, Fault: simulator.Reject(400, "Bad Request: "+hostile)},
		simulator.Rule{ChatID: s.chats[4], Fault: simulator.Reject(403, "Forbidden: bot was blocked by the user")})
	s.api.awaitStatus(completed, "completed")
	s.api.saveContent(completed, hostileContent("Mended"))
	s.api.preview(completed)
	s.showBroadcast("completed", completed, "", "report", "timeline", "correct", "recall", "duplicate")
	s.show("review-cases", fmt.Sprintf("/review/deliveries?broadcast_id=%d", completed))
	s.bot.Script(simulator.Rule{Contains: "A receipt", Fault: simulator.CutOff()})
	s.api.call(http.MethodPost, s.path("/messages"), object{"chat_id": lost, "text": "A receipt"}, "Idempotency-Key", hostile).ok()
	s.showPlain("review-direct", fmt.Sprintf("/review/deliveries?bot_id=%d&kind=direct", s.botID))
	s.show("lookup-key", "/lookup?chat="+url.QueryEscape(hostile))
	s.show("lookup-failed", fmt.Sprintf("/lookup?broadcast_id=%d&chat=%d", completed, refused))

	corrected := s.launchHostile("Mistyped", object{})
	s.api.awaitStatus(corrected, "completed")
	version := s.api.saveContent(corrected, hostileContent("Corrected")).Version
	s.api.preview(corrected)
	s.bot.Script(simulator.Rule{Method: "editMessageText", ChatID: refused, Fault: simulator.Reject(400, "Bad Request: "+hostile)})
	s.api.post(broadcastPath(corrected)+"/correct", object{"version": version}).ok()
	s.showBroadcast("corrected", corrected, "correct")

	recalled := s.launchHostile("Recalled", object{"canary_count": 3})
	s.api.awaitStatus(recalled, "paused")
	s.api.act(recalled, "recall")
	s.showBroadcast("recalled", recalled, "")
}

func (s *showroom) addBroadcastsUnderWay() {
	s.showBroadcast("scheduled", s.launchHostile("Scheduled", object{"send_at": "2099-07-01T09:00", "send_zone": "subscriber"}), "")

	paused := s.launchHostile("Capped", object{"stars_cap": 1})
	s.api.awaitStatus(paused, "paused")
	s.showBroadcast("paused", paused, "")

	halted := s.launchHostile("Halted", object{}, simulator.Rule{Skip: 2, Fault: simulator.Reject(400, "Bad Request: can't parse entities: "+hostile)})
	s.api.awaitStatus(halted, "halted")
	s.showBroadcast("halted", halted, "")

	// The flood wait keeps it running for as long as the tour takes, on any machine.
	waiting := s.site.openChannel(s.server, channelSpec{subscribers: 20})
	running := waiting.launchHostile("Running", object{}, simulator.Rule{Skip: 8, Times: 1, Fault: simulator.Flood(longWait)})
	s.api.awaitGate(waiting.botID, "waiting")
	s.showBroadcast("running", running, "")

	now := time.Now().UTC()
	s.putSubscriber(s.chats[5], object{"timezone": "UTC", "quiet_hours": now.Add(-time.Hour).Format("15:04-") + now.Add(time.Hour).Format("15:04")})
	s.showBroadcast("idle", s.launchHostile("Idle", object{}), "")

	s.api.call(http.MethodPatch, s.path(""), object{"approval_required": true, "approval_above": 5}).ok()
	unapproved := s.hostileDraft(hostileContent("Unapproved"), object{})
	s.api.preview(unapproved)
	s.api.act(unapproved, "approval")
	s.showBroadcast("unapproved", unapproved, "confirm")
}

func (s *showroom) addWaysOut() {
	s.api.post(s.path("/topics"), object{"key": "retired", "name": hostile}).ok()
	s.api.post(s.path("/topics/retired/archive"), nil).ok()
	s.server.newAdmin("made-up-helper").submit(s.path("/subscribers/%d/unsubscribe", s.chats[6]), nil)
	s.showPlain("subscriber-left", s.path("/subscribers/%d", s.chats[6]))

	gone := s.site.openChannel(s.server, channelSpec{})
	s.api.call(http.MethodDelete, gone.path(""), nil).ok()
	s.showPlain("bot-disconnected", gone.path(""))
}

func (s *showroom) addHeldBot() {
	held := s.site.openChannel(s.server, channelSpec{subscribers: 3})
	id := held.launchHostile("Held", object{}, simulator.Rule{Fault: simulator.Reject(401, "Unauthorized: "+hostile)})
	s.api.awaitGate(held.botID, "held")
	s.showBroadcast("held", id, "")
}
