package intake_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models/activity"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
)

var boris = simulator.Person{ID: 12, FirstName: "Boris", Language: "ru"}

const (
	yesOrNo = `{"text": "Yes", "answer": "yes"}, {"text": "No", "answer": "no"}`
	tagging = `{"text": "Yes", "answer": "yes", "tag": "Keen", "attribute": "plan", "value": "pro"}, {"text": "No", "answer": "no"}`
	joining = `{"text": "Yes", "answer": "yes", "tag": "keen", "topic": "offers"}, {"text": "No", "answer": "no"}`
)

// question is a launched broadcast with answer buttons. It has no deliveries, as after retention: a tap needs none.
type question struct {
	*fixture
	store *broadcast.Store
	id    int64
}

func (f *fixture) launchQuestion(buttons string) question {
	q := question{fixture: f, store: broadcast.NewStore(f.db, installation.ChatKey{})}
	draft, err := q.store.Create(f.t.Context(), admin, "", broadcast.NewDraft{BotID: f.bot.ID, Plan: broadcast.Plan{Name: "Question", Audience: audience.Definition{Topic: "news"}}})
	require.NoError(f.t, err)
	q.id = draft.ID
	q.confirm(buttons, time.Time{})
	return q
}

// confirm makes a new version the one that goes out.
func (q question) confirm(buttons string, closesAt time.Time) {
	written := content.Content{AnswersCloseAt: closesAt}
	require.NoError(q.t, json.Unmarshal([]byte(`{"variants": {"en": {"text": "Coming?", "buttons": [[`+buttons+`]]}}}`), &written))
	_, err := q.store.Save(q.t.Context(), admin, q.id, written, nil)
	require.NoError(q.t, err)
	q.exec(`UPDATE broadcasts SET status = 'completed', launched_at = now(), sending_version = version WHERE id = ?`, q.id)
}

// buttons returns the data of the first version's buttons, in a chat's copy or preview.
func (q question) buttons(chatID int64, preview bool) (yes, no string) {
	version, err := content.FindVersion(q.db.With(q.t.Context()), q.id, 1)
	require.NoError(q.t, err)
	template, err := content.Compile(version.Content)
	require.NoError(q.t, err)
	signer := content.AnswerSigner{BroadcastID: q.id, Version: 1, Secret: version.AnswerSecret, ChatID: chatID, Preview: preview}
	row := template.Render("en", content.Values{Signer: signer}).Buttons[0]
	return row[0].Data, row[1].Data
}

func (q question) requireResults(yes, no int64) {
	q.t.Helper()
	results, err := q.store.Results(q.t.Context(), admin, q.id)
	require.NoError(q.t, err)
	require.Equal(q.t, [2]int64{yes, no}, [2]int64{results.Answers["yes"], results.Answers["no"]})
	require.Empty(q.t, q.failed())
}

func (q question) answersAt(moment *time.Time) map[int64]string {
	var rows []struct {
		ChatID int64
		Key    string
	}
	require.NoError(q.t, q.db.With(q.t.Context()).Raw(`?`, activity.AnswersTo(q.id, moment)).Scan(&rows).Error)
	answers := map[int64]string{}
	for _, row := range rows {
		answers[row.ChatID] += row.Key
	}
	return answers
}

func TestLatestTapCountsOnceWhateverTheOrder(t *testing.T) {
	q := setup(t).launchQuestion(yesOrNo)
	yes, no := q.buttons(ann.ID, false)
	before := time.Now()
	assert.Equal(t, simulator.CallbackAnswer{Text: "Your answer is saved."}, q.press(ann, no))
	between := time.Now()

	first, second, third := q.telegram.Press(ann, 1, yes), q.telegram.Press(ann, 1, no), q.telegram.Press(ann, 1, yes)
	for _, update := range []simulator.Update{first, third, second, first} {
		q.receive(update)
	}
	q.requireResults(1, 0)
	late, _ := q.telegram.Answered(second)
	assert.Contains(t, late.Text, "newer choice")
	assert.Empty(t, q.answersAt(&before))
	assert.Equal(t, map[int64]string{ann.ID: "no"}, q.answersAt(&between))
	assert.Equal(t, map[int64]string{ann.ID: "yes"}, q.answersAt(nil))

	yes, no = q.buttons(boris.ID, false)
	forwarded := q.telegram.Press(boris, 1, no)
	_, err := q.forward(q.telegram.Press(boris, 1, no), q.telegram.Press(boris, 1, yes), forwarded, q.telegram.Press(boris, 1, no))
	require.NoError(t, err)
	q.requireResults(1, 1)
	_, answered := q.telegram.Answered(forwarded)
	assert.False(t, answered, "the team's program answers what it forwards")
	assert.Equal(t, "Ваш ответ сохранён.", q.press(boris, yes).Text)

	require.NoError(t, outbox.NewStore(q.db, installation.ChatKey{}, outbox.Limits{}).FoldCounts(t.Context()))
	assert.Zero(t, q.count(`answer_count_changes`))
	q.requireResults(2, 0)
}

func TestForgedOrForeignTapChangesNothing(t *testing.T) {
	q := setup(t).launchQuestion(joining)
	yes, _ := q.buttons(ann.ID, false)
	assert.Equal(t, simulator.CallbackAnswer{Text: "Эта кнопка больше не работает.", Alert: true}, q.press(boris, yes), "copied from another's copy")
	preview, _ := q.buttons(ann.ID, true)
	assert.Contains(t, q.press(ann, preview).Text, "preview")

	unflagged, _ := content.ParseAnswerData(preview)
	unflagged.Preview = false
	other := q.launchQuestion(joining)
	moved, _ := content.ParseAnswerData(yes)
	moved.BroadcastID = other.id
	foreign, _ := other.buttons(ann.ID, false)
	q.exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'other_bot', '', 'off')`)
	assert.Contains(t, q.press(ann, moved.String()).Text, "no longer works")
	q.exec(`UPDATE broadcasts SET bot_id = 2 WHERE id = ?`, other.id)
	for _, data := range []string{unflagged.String(), foreign} {
		assert.Contains(t, q.press(ann, data).Text, "no longer works")
	}
	assert.Zero(t, q.count(`subscribers`))

	var altered []simulator.Update
	for i := range len(yes) {
		altered = append(altered, q.telegram.Press(ann, 1, yes[:i]+map[bool]string{true: "B", false: "A"}[yes[i] == 'A']+yes[i+1:]))
	}
	_, err := q.forward(altered...)
	require.NoError(t, err)
	assert.Zero(t, q.count(`answers`))
	assert.Empty(t, q.chat(ann.ID).Tags)
	assert.Empty(t, q.failed())
}

func TestChangedAnswerTakesBackOnlyWhatItSet(t *testing.T) {
	q := setup(t).launchQuestion(tagging)
	has := func(tags, plan string) {
		t.Helper()
		chat := q.chat(ann.ID)
		assert.Equal(t, [2]string{tags, plan}, [2]string{chat.Tags.String(), chat.Attributes["plan"]})
	}
	yes, no := q.buttons(ann.ID, false)
	q.press(ann, yes)
	q.press(ann, yes)
	has("keen", "pro")
	q.press(ann, no)
	has("", "")

	second := q.launchQuestion(tagging)
	yesAgain, noAgain := second.buttons(ann.ID, false)
	q.press(ann, yes)
	q.press(ann, yesAgain)
	q.press(ann, no)
	has("keen", "pro")
	q.press(ann, noAgain)
	has("", "")

	q.exec(`UPDATE subscribers SET tags = '{keen}', attributes = '{"plan": "free"}'`)
	q.press(ann, yes)
	q.press(ann, no)
	has("keen", "free")
	q.press(ann, yes)
	q.exec(`UPDATE subscribers SET attributes = '{"plan": "gold"}'`)
	q.press(ann, no)
	has("keen", "gold")

	third := q.launchQuestion(`{"text": "Yes", "answer": "yes", "attribute": "plan", "value": "gold"}, {"text": "No", "answer": "no"}`)
	toGold, notGold := third.buttons(ann.ID, false)
	for _, data := range []string{yes, toGold, notGold} {
		q.press(ann, data)
	}
	has("keen", "pro")
}

func TestTagThatAnotherHasGivenTooOutlastsTheAnswer(t *testing.T) {
	q := setup(t).launchQuestion(tagging)
	q.addLink("ad", "news", "keen")
	people, keen, tx := q.config.Subscribers, []string{"keen"}, q.db.With(t.Context())
	for i, give := range []func(chatID int64) error{
		func(chatID int64) error {
			_, err := people.ChangeTags(t.Context(), admin, q.bot.ID, chatID, keen, nil)
			return err
		},
		func(chatID int64) error {
			_, err := people.Put(t.Context(), admin, q.bot.ID, chatID, subscriber.Changes{Tags: &keen})
			return err
		},
		func(chatID int64) error {
			_, err := q.forward(q.telegram.Write(simulator.Person{ID: chatID}, "/start ad"))
			return err
		},
		func(chatID int64) error {
			_, err := people.Retag(tx, q.bot.ID, subscriber.Retagging{TagChange: subscriber.TagChange{Add: keen}, IDs: []int64{q.chat(chatID).ID}})
			return err
		},
		func(chatID int64) error {
			imp := subscriber.Import{BotID: q.bot.ID}
			chats, err := subscriber.ReadImported(tx, installation.ChatKey{}, imp, []int64{chatID}, false)
			require.NoError(t, err)
			chats[0].MergeTags(keen)
			return subscriber.SaveImported(tx, imp, chats)
		},
	} {
		person := simulator.Person{ID: int64(1000 + i)}
		yes, no := q.buttons(person.ID, false)
		q.press(person, yes)
		require.NoError(t, give(person.ID))
		q.press(person, yes)
		q.press(person, no)
		assert.Equal(t, "keen", q.chat(person.ID).Tags.String(), i)
	}
}

func TestTapThatJoinsIsConsentAndOutranksNoStop(t *testing.T) {
	q := setup(t).launchQuestion(joining)
	yes, _ := q.buttons(ann.ID, false)
	replies := q.receive(q.telegram.Press(ann, 1, yes))
	require.Len(t, replies, 1)
	assert.Equal(t, "Unsubscribe: Offers", replies[0].Buttons[0][0].Text)
	record, err := q.config.Subscribers.Record(t.Context(), admin, q.bot.ID, ann.ID)
	require.NoError(t, err)
	require.Len(t, record.Consents, 1)
	assert.Equal(t, subscriber.SourceButton, record.Consents[0].Source)
	assert.Empty(t, q.receive(q.telegram.Press(ann, 1, yes)), "a second tap is no news")

	late := q.telegram.Press(ann, 1, yes)
	q.ask(ann, "/stop")
	assert.Empty(t, q.receive(late))
	assert.Empty(t, q.chat(ann.ID).Topics)

	q.exec(`UPDATE topics SET archived = true WHERE key = 'offers'`)
	assert.Contains(t, q.press(ann, yes).Text, "could not be made")
	assert.Empty(t, q.chat(ann.ID).Topics)
	q.requireResults(1, 0)
}

func TestErasureTakesTheAnswerAndNoTapBringsThePersonBack(t *testing.T) {
	q := setup(t).launchQuestion(joining)
	member := simulator.Person{ID: ann.ID, GroupID: -50}
	inGroup, _ := q.buttons(member.GroupID, false)
	yes, _ := q.buttons(ann.ID, false)
	q.press(member, inGroup)
	q.requireResults(1, 0)
	_, err := q.config.Subscribers.Erase(t.Context(), admin, q.bot.ID, ann.ID, subscriber.EveryBot)
	require.NoError(t, err)
	q.requireResults(0, 0)

	assert.Contains(t, q.press(ann, yes).Text, "no longer works")
	q.press(member, inGroup)
	assert.Zero(t, q.count(`answers`)+q.count(`subscribers`)+q.count(fmt.Sprint(`updates WHERE chat_id = `, ann.ID)))
}

func TestInAGroupEachPersonCountsAndOnlyAnAdministratorChangesTheChat(t *testing.T) {
	const group, supergroup = -50, -10050
	q := setup(t).launchQuestion(joining)
	owner, member := simulator.Person{ID: 21, GroupID: group}, simulator.Person{ID: ann.ID, GroupID: group}
	q.telegram.SetAdmins(group, owner.ID)
	q.ask(owner, "/subscribe news")
	private, _ := q.buttons(ann.ID, false)
	q.press(ann, private)

	yes, no := q.buttons(group, false)
	assert.Contains(t, q.press(member, yes).Text, "Only an administrator")
	q.requireResults(1, 0)
	assert.Empty(t, q.chat(group).Tags)
	assert.Equal(t, []string{"news"}, q.chat(group).Topics)
	q.press(member, no)
	assert.Empty(t, q.chat(ann.ID).Tags, "her answer has changed")

	q.press(owner, yes)
	q.requireResults(1, 1)
	assert.Equal(t, subscriber.Tags{"keen"}, q.chat(group).Tags)
	assert.Len(t, q.chat(group).Topics, 2)
	assert.Equal(t, 2, q.count(`subscribers`), "a tap makes no member a subscriber")

	moved, _ := q.telegram.UpgradeGroup(owner, supergroup)
	q.receive(moved)
	owner.GroupID = supergroup
	q.telegram.SetAdmins(supergroup, owner.ID)
	q.press(owner, no)
	q.requireResults(0, 2)
	assert.Empty(t, q.chat(supergroup).Tags)
	assert.Equal(t, map[int64]string{ann.ID: "no", owner.ID: "no", supergroup: "no"}, q.answersAt(nil))
}

func TestAnswersCloseByTimeByHandOrByARecall(t *testing.T) {
	q := setup(t).launchQuestion(yesOrNo)
	yes, _ := q.buttons(ann.ID, false)
	open := func(want bool, why string) {
		t.Helper()
		results, err := q.store.Results(t.Context(), admin, q.id)
		require.NoError(t, err)
		assert.Equal(t, want, results.AnswersOpen, why)
		q.exec(`DELETE FROM answers`)
		assert.Equal(t, want, !strings.Contains(q.press(ann, yes).Text, "closed"), why)
		assert.Equal(t, want, q.count(`answers`) == 1, why)
	}
	must := func(_ activity.Results, err error) { require.NoError(t, err) }
	q.confirm(yesOrNo, time.Now().Add(time.Hour))
	open(true, "before the time")
	must(q.store.CloseAnswers(t.Context(), admin, q.id))
	open(false, "closed early")
	must(q.store.OpenAnswers(t.Context(), admin, q.id))
	open(true, "opened again")

	q.exec(`UPDATE broadcasts SET answers_reopened_at = now() - interval '2 hours'`)
	q.confirm(yesOrNo, time.Now().Add(-time.Hour))
	open(false, "an opening before the time does not set it aside")
	must(q.store.OpenAnswers(t.Context(), admin, q.id))
	open(true, "one after it does")
	q.exec(`UPDATE broadcasts SET recalled = true`)
	open(false, "recalled")
}

func TestOldButtonsFollowACorrection(t *testing.T) {
	q := setup(t).launchQuestion(yesOrNo)
	yes, no := q.buttons(ann.ID, false)
	q.confirm(`{"text": "Maybe", "answer": "maybe"}, {"text": "Gladly", "answer": "yes", "tag": "keen", "topic": "offers"}`, time.Time{})
	q.press(ann, no)
	q.requireResults(0, 1) // The new version was only for the unsent rest.

	q.exec(`UPDATE broadcasts SET corrected_version = 2`)
	q.press(ann, yes)
	assert.Contains(t, q.press(ann, no).Text, "no longer works")
	q.requireResults(1, 0)
	assert.Equal(t, subscriber.Tags{"keen"}, q.chat(ann.ID).Tags)
	assert.Empty(t, q.chat(ann.ID).Topics, "her button stood for no topic")
}

func TestTapsThatRaceLeaveOneAnswer(t *testing.T) {
	q := setup(t).launchQuestion(tagging)
	yes, no := q.buttons(ann.ID, false)
	var replicas errgroup.Group
	for i := range 12 {
		update := q.telegram.Press(ann, 1, []string{yes, no}[i%2])
		replicas.Go(func() error { return intake.New(q.config).Receive(t.Context(), q.bot, update.JSON) })
	}
	require.NoError(t, replicas.Wait())
	q.requireResults(0, 1)
	assert.Empty(t, q.chat(ann.ID).Tags)
}

// A plan that is made while the table is empty is still used once it has grown.
func TestFirstTapsFindAnswersByChat(t *testing.T) {
	q := setup(t).launchQuestion(yesOrNo)
	var scans int
	require.NoError(t, q.db.Tx(t.Context(), func(tx *gorm.DB) error {
		require.NoError(t, tx.Exec(`SET LOCAL enable_seqscan = off`).Error)
		taps := activity.NewTaps(tx, q.bot.ID, []content.AnswerData{{BroadcastID: q.id}})
		chats, err := q.config.Subscribers.LockChats(tx, q.bot.ID, []int64{ann.ID}, taps.ReadAnswers)
		require.NoError(t, err)
		_, err = taps.Apply(chats, nil, activity.Tap{ChatID: ann.ID, PersonID: ann.ID, Origin: subscriber.Origin{Update: &subscriber.Update{}}})
		require.NoError(t, err)
		return tx.Raw(`SELECT pg_stat_get_xact_numscans('answers_pkey'::regclass)`).Scan(&scans).Error
	}))
	assert.Positive(t, scans)
}

func TestTapsCostNoRoundTrip(t *testing.T) {
	f, proxy := setupAfar(t, 0)
	q := f.launchQuestion(tagging)
	trips := func(data func(chatID int64, round int) string) int {
		fewest := 1000
		// The first batches on a connection also prepare their statements.
		for round := range 4 {
			var updates []simulator.Update
			for chatID := range int64(5) {
				updates = append(updates, f.telegram.Press(simulator.Person{ID: 100 + chatID}, 1, data(100+chatID, round)))
			}
			before := proxy.RoundTrips()
			_, err := f.forward(updates...)
			require.NoError(t, err)
			fewest = min(fewest, proxy.RoundTrips()-before)
		}
		return fewest
	}
	assert.Equal(t, trips(func(int64, int) string { return "cart:42" }), trips(func(chatID int64, round int) string {
		yes, no := q.buttons(chatID, false)
		return []string{yes, no}[round%2]
	}))
	q.requireResults(0, 5)
}
