package importer_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

func (f undoing) create(upload importer.Upload, file string) (importer.Import, error) {
	upload.Consent, upload.File = "Made up", strings.NewReader(file)
	return f.Imports.Create(f.T.Context(), peopletest.Operator, peopletest.BotID, upload)
}

// tried imports a file after a dry run, which must have counted the same.
func (f undoing) tried(upload importer.Upload, file string) importer.Import {
	f.T.Helper()
	upload.Draft = true
	imp, err := f.create(upload, file)
	require.NoError(f.T, err)
	dry := f.Finish(f.Imports.Check(f.T.Context(), peopletest.Operator, imp.ID))
	done := f.Finish(f.Imports.Start(f.T.Context(), peopletest.Operator, imp.ID))
	require.Equal(f.T, importer.StatusDone, done.Status, done.Error)
	counted := func(i importer.Import) string {
		return fmt.Sprint(i.Gains, i.Subscribed, i.OptedOut, i.Unknown, i.Noted, i.Removed)
	}
	assert.Equal(f.T, counted(done), counted(dry))
	return done
}

func (f undoing) reasons(imp importer.Import, kind importer.RemarkKind) string {
	f.T.Helper()
	page, err := f.Imports.Remarks(f.T.Context(), peopletest.Operator, imp.ID, kind, models.PageRequest{})
	require.NoError(f.T, err)
	var reasons []string
	for _, remark := range page.Items {
		reasons = append(reasons, remark.Value+": "+remark.Reason)
	}
	return strings.Join(reasons, "\n")
}

// extras gives a chat's tags, sources and topics, each topic with the day of a file's consent date.
func (f undoing) extras(chatID int64) string {
	f.T.Helper()
	record, err := f.Subscribers.Record(f.T.Context(), peopletest.Operator, peopletest.BotID, chatID)
	require.NoError(f.T, err)
	s := record.Subscriber
	shown := []string{fmt.Sprintf("%v %s/%s", []string(s.Tags), s.Source, s.LastSource)}
	for _, consent := range record.Consents {
		if consent.ConsentedAt != nil {
			consent.Topic += "@" + consent.ConsentedAt.UTC().Format(time.DateOnly)
		}
		shown = append(shown, consent.Topic)
	}
	return strings.Join(shown, " ")
}

func tag(tags ...string) func(*subscriber.Editor) {
	return func(e *subscriber.Editor) { e.AddTags(tags) }
}

func start(parameter string) func(*subscriber.Editor) {
	return func(e *subscriber.Editor) { e.Started(parameter) }
}

var intoNews = importer.Upload{Topic: "news"}

func TestImportAddsTagsAndFillsSources(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Edit(11, nil, tag("old"))
	f.Edit(11, nil, start("own"))
	f.Edit(13, nil, peopletest.Leave)
	upload := importer.Upload{Topic: "news", Mapping: importer.Mapping{Tags: []string{"Fair"}}}
	file := "chat_id,Tags,Source\n11,VIP,ad\n12,\"a, " + strings.Repeat("x", 65) + "\",Facebook ads\n12,b;a,other\n13,vip,ad\n14,,https://t.me/a_bot?start=ad1\n"
	imp := f.tried(upload, file)
	assert.Equal(t, importer.Gains{TagsAdded: 6, SourcesAdded: 2}, imp.Gains)
	assert.Contains(t, f.reasons(imp, importer.RowNoted), "has 65 characters")
	assert.Equal(t, "[fair old vip] own/own news", f.extras(11))
	assert.Equal(t, "[a b fair] Facebook ads/Facebook ads news", f.extras(12))
	assert.Equal(t, "[] /", f.extras(13), "nothing is stored of someone who stays out")
	assert.Equal(t, "[fair] ad1/ad1 news", f.extras(14))
	assert.Equal(t, subscriber.Attributes{"source": "ad"}, f.Chat(11).Attributes, "a message may still read attr.source")

	assert.Zero(t, f.tried(upload, file).Gains)
	f.load(importer.ModeMirror, "news", "chat_id,tags,source\n11,,\n12,c,\n")
	assert.Equal(t, "[a b c fair] Facebook ads/Facebook ads news", f.extras(12), "not even a mirror removes any")
}

func TestColumnsThatWereAttributesStaySo(t *testing.T) {
	f := undoing{peopletest.New(t)}
	named := importer.Upload{Topic: "news", Mapping: importer.Mapping{Columns: []importer.Field{importer.FieldChatID, importer.FieldAttribute}}}
	f.tried(named, "chat_id,tags\n11,a\n")
	assert.Equal(t, "[] / news", f.extras(11))

	f.tried(intoNews, "chat_id,tags,topics,subscribed_at\n11,b,offers,2020-01-15\n")
	assert.Equal(t, "[b] / news@2020-01-15", f.extras(11), "a column subscribes nobody unasked")
	assert.Equal(t, subscriber.Attributes{"tags": "b", "topics": "offers", "subscribed_at": "2020-01-15"}, f.Chat(11).Attributes)

	// A column that tells who left still does, and gives its extra too.
	skipEmpty := importer.Upload{Topic: "news", Mapping: importer.Mapping{Meanings: []importer.ValueMeaning{{Column: 2, Meaning: importer.MeansSkip}}}}
	assert.EqualValues(t, 1, f.tried(skipEmpty, "chat_id,consented_at\n12,2021-02-03\n13,\n").Subscribed)
	assert.Equal(t, "[] / news@2021-02-03", f.extras(12))
}

func TestTopicsOfARowOverruleNoOptOut(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Exec(`INSERT INTO topics (bot_id, key, name, archived) VALUES (1, 'old', 'Old', true), (1, 'tips', 'Tips, tricks', false)`)
	f.Edit(13, nil, peopletest.Leave)
	f.Edit(14, nil, (*subscriber.Editor).LeaveAll)
	f.Edit(15, nil, peopletest.Join)
	f.Erase(15)
	const file = "chat_id,topics,consent_date\n11,news offers,2020-01-15\n12,\"tips, TRICKS\",\n12,Old; Ｏffers.; sport,2021-05-06\n13,\"news,offers\",2019-01-01\n" +
		"14,offers,2026-01-01\n15,news,2026-01-01\n16,sport,2020-01-01\n"
	columns := importer.Mapping{Columns: []importer.Field{importer.FieldChatID, importer.FieldSubscribeTo, importer.FieldConsentDate}}
	for _, mode := range []importer.Mode{importer.ModeUpdate, importer.ModeMirror} {
		_, err := f.create(importer.Upload{Mode: mode, Topic: "news", Mapping: columns}, file)
		assert.Equal(t, models.CodeInvalid, models.CodeOf(err), mode)
	}
	_, err := f.create(importer.Upload{Topic: importer.TopicsInFile}, "chat_id\n11\n")
	require.ErrorContains(t, err, "No column names the topics")

	imp := f.tried(importer.Upload{Topic: importer.TopicsInFile, Mapping: columns}, file)
	assert.Equal(t, []int64{3, 5, 2, 1}, []int64{imp.Subscribed, imp.TopicsAdded, imp.OptedOut, imp.Unknown})
	assert.Equal(t, "[] / news@2020-01-15 offers@2020-01-15", f.extras(11))
	assert.Equal(t, "[] / offers@2021-05-06 tips", f.extras(12))
	assert.Equal(t, "[] / offers@2019-01-01", f.extras(13))
	assert.Equal(t, "[] /", f.extras(14))
	assert.Zero(t, f.Count(`subscribers WHERE chat_id IN (15, 16)`))
	assert.Equal(t, `12: Not all of "topics" (column 2) was taken: The topic "old" is archived. This bot has no topic "sport".
13: Not subscribed to news, which they have left.`, f.reasons(imp, importer.RowNoted))
	assert.Contains(t, f.reasons(imp, importer.RowUnknown), `no topic "sport"`)

	assert.Equal(t, counts{Unsubscribed: 3}, f.undo(imp, importer.UndoRequest{}))
	assert.Zero(t, f.Count(`subscriptions WHERE active`))

	f.tried(importer.Upload{Topic: "news", Mapping: columns}, "chat_id,topics,consent_date\n13,tips,\n17,tips,\n18,,\n")
	assert.Equal(t, []string{"[] / tips", "[] / news tips", "[] / news"}, []string{f.extras(13), f.extras(17), f.extras(18)})
}

func TestDryRunCountsExtrasOfRowsFarApartOnce(t *testing.T) {
	f := undoing{peopletest.New(t)}
	file := "chat_id,topics,tags,status\n11,news,a,active\n12,offers,,active\n" + strings.Repeat("13,news,a,active\n", 4000) + "11,news;offers,a;b,active\n12,,,unsubscribed\n"
	imp := f.tried(importer.Upload{Topic: importer.TopicsInFile}, file)
	assert.Equal(t, importer.Gains{TagsAdded: 3, TopicsAdded: 4}, imp.Gains)
	f.undo(imp, importer.UndoRequest{})
	assert.Equal(t, "[] /", f.extras(11))
}

func TestOldConsentDateChangesNoLaunch(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("11\n")
	f.Edit(13, nil, peopletest.Join)
	launch := f.Now()

	imp := f.tried(intoNews, "chat_id,consent_date\n11,2020-03-04\n12,2020-05-06\n12,2020-07-08\n13,2020-01-01\n14,2999-01-01\n")
	assert.EqualValues(t, 2, imp.DatesAdded)
	assert.Contains(t, f.reasons(imp, importer.RowNoted), "in the future")
	assert.Equal(t, []string{"[] / news@2020-03-04", "[] / news@2020-05-06", "[] / news", "[] / news"}, []string{f.extras(11), f.extras(12), f.extras(13), f.extras(14)})
	assert.Equal(t, []int64{11, 12}, f.Members(veterans, f.Now()))
	assert.True(t, f.Explain(veterans, 11, f.Now()).Included)

	assert.Equal(t, []int64{11, 13}, f.Members(peopletest.Everyone, launch))
	assert.Empty(t, f.Members(veterans, launch))
	assert.False(t, f.Explain(veterans, 11, launch).Included)
	assert.False(t, f.Explain(peopletest.Everyone, 12, launch).Included)

	f.Edit(12, nil, peopletest.Leave)
	f.Edit(12, nil, peopletest.Join)
	assert.Equal(t, "[] / news", f.extras(12), "a new consent has its own date")
	f.requireGrowthAddsUp()
}

func TestUndoTakesBackJustTheExtrasThatTheImportBrought(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id,tags,consent_date\n11,old,2022-01-01\n12,old,2022-01-01\n")
	const rest = ",old;new,ad,2020-01-01\n"
	imp := f.Load("chat_id,tags,source,consent_date\n11" + rest + "12" + rest + "13" + rest + "14" + rest)
	f.Edit(13, nil, func(e *subscriber.Editor) {
		e.AddTags(subscriber.Tags{"by link"})
		e.SetAttribute("answer", "yes")
		e.Started("link")
	})
	f.Edit(13, nil, start("second"))
	f.Load("chat_id,tags,source,consent_date\n12,new,ad,2020-01-01\n14,,other,2021-01-01\n")

	f.undo(imp, importer.UndoRequest{})
	assert.Equal(t, "[old] / news@2022-01-01", f.extras(11))
	assert.Equal(t, "[new old] ad/ad news@2020-01-01", f.extras(12), "a later file says the same")
	assert.Equal(t, "[by link] link/second", f.extras(13))
	assert.Equal(t, subscriber.Attributes{"answer": "yes"}, f.Chat(13).Attributes)
	assert.Equal(t, "[] / news", f.extras(14), "the later file gave only the topic")

	f.undo(f.load(importer.ModeMirror, "news", "chat_id\n12\n"), importer.UndoRequest{})
	assert.Equal(t, "[old] / news@2022-01-01", f.extras(11), "a subscription comes back with its date")
}

func (f undoing) export() string {
	f.T.Helper()
	file, err := importer.NewListFile(f.T.Context(), f.Subscribers, peopletest.Operator, peopletest.BotID, subscriber.Filter{})
	require.NoError(f.T, err)
	page, err := f.Subscribers.ExportList(f.T.Context(), peopletest.Operator, peopletest.BotID, subscriber.Filter{}, models.PageRequest{})
	require.NoError(f.T, err)
	rows := [][]string{file.Headings()}
	for _, s := range page.Items {
		rows = append(rows, file.Row(s))
	}
	var out bytes.Buffer
	require.NoError(f.T, csv.NewWriter(&out).WriteAll(rows))
	return out.String()
}

func TestExportGivesTheSamePeopleWithTheirExtras(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id,source,consent_date,attr.tags,attr.utm_source\n11,Facebook ads,2020-01-15,x,y\n12,,2021-01-15,,\n")
	f.load(importer.ModeAdd, "offers", "chat_id,consent_date\n11,2022-03-04\n")
	f.Edit(11, nil, tag("a;b", "none"))
	f.Edit(11, nil, start("later"))
	f.Edit(13, nil, start("looked"))
	f.Edit(14, nil, (*subscriber.Editor).LeaveAll)
	f.load(importer.ModeAdd, "offers", "15\n")
	export := f.export()
	assert.Contains(t, export, "13,never_subscribed,")

	again := f.tried(importer.Upload{Topic: importer.TopicsInFile}, export)
	assert.Equal(t, []int64{0, 0, 0}, []int64{again.Changed, again.DatesAdded, again.Noted})

	other := undoing{peopletest.On(t, dbtest.New(t))}
	other.tried(importer.Upload{Topic: importer.TopicsInFile}, export)
	for _, chatID := range []int64{11, 12} {
		assert.Equal(t, f.extras(chatID), other.extras(chatID))
		assert.Equal(t, f.Chat(chatID).Attributes, other.Chat(chatID).Attributes)
	}
	assert.Zero(t, other.Count(`subscribers WHERE chat_id = 13`), "neither an opt-out nor a subscriber")
	assert.EqualValues(t, 1, other.Load("13\n14\n").OptedOut)
}

// BenchmarkImportMillionWithExtras is BenchmarkImportMillion with tags, a source, two topics and a date in every row.
func BenchmarkImportMillionWithExtras(b *testing.B) {
	file := strings.Replace(strings.ReplaceAll(list(1_000_000), "Berlin\n", "Berlin,vip;fair,ad1,news;offers,2020-01-15\n"), "\n", ",tags,source,topics,consent_date\n", 1)
	for b.Loop() {
		b.StopTimer()
		f := undoing{peopletest.On(b, dbtest.Open(b, dbtest.NewServer(b).URL()))}
		b.StartTimer()
		require.EqualValues(b, 2_000_000, f.Finish(f.create(importer.Upload{Topic: importer.TopicsInFile}, file)).DatesAdded)
	}
}
