package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

const annsConversation = "/inbox/1/7"

// helpDesk has a made-up Ann, who has written to the first of five bots, and someone from support.
type helpDesk struct {
	*apptest.App
	t       *testing.T
	exec    func(statement string)
	support *apptest.Client
}

func startHelpDesk(t *testing.T) helpDesk {
	t.Helper()
	app, exec := startWithIdleBots(t)
	exec(`INSERT INTO subscribers (bot_id, chat_id, first_name, tags, source) VALUES (1, 7, '<b>Ann</b>', '{vip}', 'spring_ad')`)
	exec(`INSERT INTO conversations (bot_id, chat_id) VALUES (1, 7)`)
	d := helpDesk{App: app, t: t, exec: exec, support: app.SignIn(account.Support)}
	d.annWrites("Where is my <i>order</i>?")
	return d
}

func (d helpDesk) annWrites(text string) {
	d.exec(`INSERT INTO inbox_messages (bot_id, chat_id, direction, text) VALUES (1, 7, 'in', '` + text + `')`)
	d.exec(`UPDATE conversations SET state = 'open', unread = true, revision = revision + 1, waiting_since = now() - interval '125 minutes'`)
}

func (d helpDesk) count(query string) (count int) {
	require.NoError(d.t, d.DB.With(d.t.Context()).Raw(`SELECT count(*) FROM `+query).Scan(&count).Error)
	return count
}

// act sends a page's form for a deed, with more fields as names and values in turn.
func (d helpDesk) act(who *apptest.Client, page apptest.Answer, deed string, more ...string) apptest.Answer {
	d.t.Helper()
	action := annsConversation + "/" + deed
	form, fields := page.Find(`form[action="`+action+`"]`), url.Values{}
	require.Equal(d.t, 1, form.Length(), "the form to %s", deed)
	for _, field := range form.Find("input").EachIter() {
		fields.Set(field.AttrOr("name", ""), field.AttrOr("value", ""))
	}
	for i := 0; i < len(more); i += 2 {
		fields.Set(more[i], more[i+1])
	}
	return who.Post(action, fields)
}

func TestInboxShowsWhoWaitsAndLinksOnlyWhereTheRoleMayGo(t *testing.T) {
	d := startHelpDesk(t)
	assert.Equal(t, "<b>Ann</b> Unread Waiting 2 h Where is my <i>order</i>? @idle1_bot", d.support.Get("/inbox").Text(".desk-unread"))
	assert.Equal(t, "Open (1) Mine Unassigned (1) Closed", d.support.Get("/inbox").Text(".tabs"))
	assert.Contains(t, d.support.Get("/inbox?bot_id=2").Text("#conversations"), "Nobody is waiting")
	assert.Contains(t, d.support.Get("/").Text("#attention"), "1 conversation is unread")
	assert.Equal(t, http.StatusUnprocessableEntity, d.support.Get("/inbox?view=all").Status)
	for _, path := range []string{"/bots/1/subscribers/7", "/lookup?chat=7"} {
		page := d.support.Get(path)
		assert.Equal(t, 1, page.Find(`a[href="`+annsConversation+`"]`).Length(), path)
		assert.Equal(t, "1", page.Text(".rail-count"), path)
	}

	const sameTag = `a[href="/bots/1/subscribers?tag=vip"]`
	page := d.support.Get(annsConversation)
	assert.Regexp(t, "vip.*spring_ad", page.Text("#person"))
	assert.Zero(t, page.Find(sameTag).Length())
	admin := d.SignIn(account.Admin)
	assert.Equal(t, 1, admin.Get(annsConversation).Find(sameTag).Length())

	d.exec(`UPDATE bots SET inbox_choice = false WHERE id = 2`)
	off := d.support.Get("/inbox?bot_id=2")
	assert.Contains(t, off.Text("#conversations"), "The inbox is off for @idle2_bot")
	assert.Zero(t, off.Find("#conversations a").Length())
	assert.Equal(t, "/bots/2/settings", admin.Get("/inbox?bot_id=2").Find("#conversations a").AttrOr("href", ""))
}

func TestPollsMarkNothingReadAndAreOneLookInTheAuditLog(t *testing.T) {
	d := startHelpDesk(t)
	mark := d.support.Get(annsConversation).Find("[data-mark-read]").AttrOr("data-mark-read", "")
	entries := d.count("audit_entries")
	d.annWrites("Hello?")
	d.support.Header.Set("HX-Request", "true")
	newerMark := d.support.Get(annsConversation).Find("[data-mark-read]").AttrOr("data-mark-read", "")

	require.Equal(t, http.StatusNoContent, d.support.Post(mark, nil).Status)
	assert.Equal(t, "1", d.support.Get("/inbox/unread").Text(".rail-count"), "the first page had not shown the second message")
	require.Equal(t, http.StatusNoContent, d.support.Post(newerMark, nil).Status)
	assert.Empty(t, d.support.Get("/inbox/unread").Body)
	assert.Equal(t, entries, d.count("audit_entries"))
}

func TestSecondOfTwoAnswersIsRefusedWithItsTextKept(t *testing.T) {
	d := startHelpDesk(t)
	colleague := d.SignIn(account.Support)
	theirs := colleague.Get(annsConversation)
	require.Equal(t, http.StatusNoContent, colleague.Post(annsConversation+"/writing", nil).Status)
	mine := d.support.Get(annsConversation)
	assert.Equal(t, colleague.User.Username+" is writing an answer.", mine.Text("#talk-notes"))

	for range 2 {
		assert.Equal(t, annsConversation+"#answer", d.act(colleague, theirs, "answer", "text", "It ships today").Location())
	}
	assert.Equal(t, 1, d.count("deliveries"), "a double click sends one answer")

	assert.Contains(t, d.act(d.support, mine, "close").Refusal(), "newest message")
	refused := d.act(d.support, mine, "answer", "text", "It ships <tomorrow>", "close", "true")
	assert.Contains(t, refused.Refusal(), colleague.User.Username)
	assert.Equal(t, "It ships <tomorrow>", refused.Text("#answer"))
	assert.Regexp(t, "^It ships today ?"+colleague.User.Username+".*Pending$", refused.Text(".line-out"))
	assert.Equal(t, 1, d.count("deliveries"))

	assert.Equal(t, "/inbox", d.act(d.support, refused, "answer", "text", "It ships <tomorrow>", "close", "true").Location())
	assert.Equal(t, 2, d.count("deliveries"))
	d.exec(`UPDATE lanes SET not_before = now() + interval '1 hour'`)
	assert.Regexp(t, `\w\. The answer goes by itself afterwards`, d.support.Get(annsConversation).Text("#talk-notes"))
	d.exec(`UPDATE deliveries SET status = 'failed', reason = 'blocked'`)
	assert.Contains(t, d.support.Get(annsConversation).Text(".line-out"), "The person has blocked the bot.")
	assert.Contains(t, d.support.Get("/inbox?view=closed").Text(".desk-row"), "Failed")
	assert.Contains(t, d.support.Get("/lookup?chat=7").Text(".direct-messages"), "An answer from the inbox")
}

func TestAssigningClosingAndReopeningKeepThePlaceInTheList(t *testing.T) {
	d := startHelpDesk(t)
	const place = "?bot_id=1&order=oldest&view=unassigned"
	rows := func(view string) int { return d.support.Get("/inbox?view=" + view).Find(".desk-row").Length() }
	page := d.support.Get(annsConversation + place)

	assert.Equal(t, annsConversation+place, d.act(d.support, page, "assign", "user_id", fmt.Sprint(d.support.User.ID)).Location())
	assert.Equal(t, []int{1, 0}, []int{rows("mine"), rows("unassigned")})
	assert.Contains(t, d.act(d.support, page, "assign", "user_id", "0").Refusal(), d.support.User.Username)

	assert.Equal(t, "/inbox"+place, d.act(d.support, page, "close").Location())
	assert.Equal(t, []int{0, 1}, []int{rows("mine"), rows("closed")})
	assert.Equal(t, annsConversation+place, d.act(d.support, d.support.Get(annsConversation+place), "reopen").Location())
	assert.Equal(t, []int{1, 0}, []int{rows("mine"), rows("closed")})
}

func TestPageOfOlderMessagesOffersNoAction(t *testing.T) {
	d := startHelpDesk(t)
	d.exec(`INSERT INTO inbox_messages (bot_id, chat_id, direction, text) SELECT 1, 7, 'in', 'Later ' || n FROM generate_series(1, 50) n`)
	d.exec(`UPDATE conversations SET dropped = 12`)
	newest := d.support.Get(annsConversation)
	assert.Equal(t, "Later 50", newest.Text("#messages > :last-child .line-text"))
	assert.Contains(t, newest.Text("#talk-notes"), "12 messages of this person were not kept")

	older := d.support.Get(newest.Find("#older-link").AttrOr("href", ""))
	assert.Equal(t, "Where is my <i>order</i>?", older.Text(".line-text"))
	assert.Zero(t, older.Find(".talk form, [data-mark-read]").Length())
}
