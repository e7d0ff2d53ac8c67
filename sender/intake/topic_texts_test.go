package intake_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/sender/simulator"
)

// addUnlisted adds topic 3.
func (f *fixture) addUnlisted() {
	f.exec(`INSERT INTO topics (bot_id, key, name, name_translations, unlisted) VALUES (1, 'k7x', 'Inner circle', '{"de": "Innerer Kreis"}', true)`)
}

func (f *fixture) shown(messages ...content.Message) string {
	f.t.Helper()
	all, err := json.Marshal(messages)
	require.NoError(f.t, err)
	return string(all)
}

func TestAnUnlistedTopicIsNotShownOrJoinedByAGuess(t *testing.T) {
	f := setup(t)
	f.addUnlisted()
	for _, text := range []string{
		"/start", "/subscribe", "/status", "/language", "/subscribe nothing", "/subscribe inner circle", "/start inner circle",
		"/subscribe innerer kreis", "/unsubscribe inner circle", "/start Unsubscribe-3", "/start Unsubscribe-3",
	} {
		f.ask(ann, text)
	}
	for _, data := range []string{"join:3", "join:3:", "join:3:AAAAAAAAAAAA", "leave:3", "leave:3", "join:3"} {
		assert.NotContains(t, f.press(ann, data).Text, "Inner")
	}
	assert.NotRegexp(t, `Inner|k7x|join:3|Deutsch`, f.shown(f.replies()...))
	assert.Empty(t, f.chat(ann.ID).Topics)
}

func TestWhoeverHasAnUnlistedTopicSeesItLeavesItAndComesBack(t *testing.T) {
	f := setup(t)
	f.addUnlisted()
	f.addLink("friends", "k7x")
	has := func() bool { return len(f.chat(ann.ID).Topics) == 1 }
	offer := f.ask(ann, "/start k7x")
	require.Equal(t, offer, f.ask(ann, "/start friends"))
	f.press(ann, offer.Buttons[0][0].Data)
	require.True(t, has())
	assert.Regexp(t, `Inner circle.*leave:3`, f.shown(f.ask(ann, "/status")))

	for _, leaving := range []string{"/unsubscribe inner circle", "/start Unsubscribe-3", "/stop"} {
		left := f.ask(ann, leaving)
		require.False(t, has(), leaving)
		assert.NotContains(t, f.shown(f.ask(ann, "/status")), "Inner")
		f.press(ann, left.Buttons[0][0].Data)
		require.True(t, has(), leaving)
	}
}

func TestLeavingAnUnlistedTopicOutranksAJoinThatArrivesLate(t *testing.T) {
	f := setup(t)
	f.addUnlisted()
	join, leave := f.telegram.Write(ann, "/subscribe k7x"), f.telegram.Write(ann, "/start Unsubscribe-3")
	f.receive(leave)
	f.receive(join)
	assert.Empty(t, f.chat(ann.ID).Topics)
}

func TestTheKeyOfAnUnlistedTopicDoesNotSwallowAStop(t *testing.T) {
	f := setup(t)
	f.exec(`INSERT INTO topics (bot_id, key, name, unlisted) VALUES (1, 'all', 'All staff', true)`)
	f.ask(ann, "/subscribe news")
	assert.NotContains(t, f.shown(f.ask(ann, "/unsubscribe All!")), "staff")
	assert.Empty(t, f.chat(ann.ID).Topics)
}

func TestUnlistedTopicsNeverOverfillAKeyboard(t *testing.T) {
	f := setup(t)
	f.exec(`INSERT INTO topics (bot_id, key, name, unlisted) SELECT 1, 't' || n, repeat('題', 100), n > 88 FROM generate_series(1, 89) n`)
	f.ask(ann, "/subscribe t89")
	status := f.ask(ann, "/status")
	assert.Len(t, status.Buttons, 90)
	assert.Equal(t, "leave:91", status.Buttons[0][0].Data)
}

func (f *fixture) translate() {
	f.exec(`UPDATE bots SET welcome_text = 'Привет', welcome_translations = '{"zh-hans": "<b>欢迎</b>", "zh-hant": "歡迎"}'`)
	f.exec(`UPDATE topics SET name = 'Новости', name_translations = '{"zh-hans": "📰 产品 新闻", "zh-hant": "產品新聞", "pt-br": "Offers"}',
		description_translations = '{"zh-hans": "<新功能>"}', frequency_translations = '{"zh-hans": "每周"}' WHERE key = 'news'`)
}

func TestEachReaderGetsTheTextsOfTheirLanguage(t *testing.T) {
	f := setup(t)
	f.translate()
	for i, reader := range []struct{ language, welcome, name, rest string }{
		{"zh-hans", "<b>欢迎</b>", "产品 新闻", "&lt;新功能&gt;"},
		{"zh", "<b>欢迎</b>", "产品 新闻", "每周"},
		{"zh-tw", "歡迎", "產品新聞", "每周"},
		{"pt", "Привет", "Offers", "Weekly"},
		{"uk", "Привет", "Новости", "What we ship"},
		{"", "Привет", "Новости", "Weekly"},
	} {
		person := simulator.Person{ID: int64(100 + i), Language: reader.language}
		start := f.ask(person, "/start")
		assert.True(t, strings.HasPrefix(start.Text, reader.welcome), start.Text)
		assert.Contains(t, start.Text, reader.rest)
		for _, reply := range []content.Message{start, f.ask(person, "/subscribe news"), f.ask(person, "/status"), f.ask(person, "/start Unsubscribe-1")} {
			assert.Contains(t, reply.Text, reader.name)
			assert.Contains(t, reply.Buttons[0][0].Text, reader.name)
		}
	}
}

func TestATopicIsFoundByItsNameInAnyLanguage(t *testing.T) {
	f := setup(t)
	f.translate()
	for _, name := range []string{"📰 产品 新闻", "产品 新闻。", "產品新聞", "новости"} {
		f.ask(ann, "/subscribe "+name)
		require.Equal(t, []string{"news"}, f.chat(ann.ID).Topics, name)
		f.ask(ann, "/unsubscribe "+name)
		require.Empty(t, f.chat(ann.ID).Topics, name)
	}

	// In Portuguese, news has the name that is another topic's key.
	f.ask(ann, "/subscribe news")
	f.ask(ann, "/unsubscribe Offers")
	assert.Empty(t, f.chat(ann.ID).Topics)
}

func TestLanguageOffersThoseThatTheTextsAreWrittenIn(t *testing.T) {
	f := setup(t)
	f.translate()
	var offered []string
	buttons := f.ask(ann, "/language").Buttons
	for _, row := range buttons[4:] {
		offered = append(offered, row[0].Text)
	}
	assert.Equal(t, []string{"português (pt-br)", "简体中文 (zh-hans)", "繁體中文 (zh-hant)"}, offered)
	f.press(ann, buttons[6][0].Data)
	assert.Contains(t, f.ask(ann, "/start").Text, "歡迎")
}
