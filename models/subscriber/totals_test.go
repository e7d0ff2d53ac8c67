package subscriber_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func readTotals(f peopletest.Fixture) subscriber.Totals {
	f.T.Helper()
	totals, err := f.Subscribers.Totals(f.T.Context(), peopletest.Operator, peopletest.BotID)
	require.NoError(f.T, err)
	return totals
}

func foldTotals(f peopletest.Fixture) {
	f.T.Helper()
	require.NoError(f.T, outbox.NewStore(f.DB, installation.ChatKey{}, outbox.Limits{}).FoldCounts(f.T.Context()))
}

// assertPlainAnswers holds the totals, the list and each chat against the subscriptions themselves.
func assertPlainAnswers(f peopletest.Fixture) {
	f.T.Helper()
	chats, counts := readPlainly(f), map[subscriber.Status]int64{}
	for _, chat := range chats {
		counts[chat.status()]++
		assert.ElementsMatch(f.T, chat.Topics, f.Chat(chat.ChatID).Topics, "chat %d", chat.ChatID)
	}
	totals := readTotals(f)
	totals.NeverSubscribed, totals.Left, totals.Removed = 0, 0, 0 // Unsubscribed is their sum.
	assert.Equal(f.T, subscriber.Totals{
		Active: counts[subscriber.StatusActive], Unsubscribed: counts[subscriber.StatusUnsubscribed],
		Blocked: counts[subscriber.StatusBlocked], Unreachable: counts[subscriber.StatusUnreachable],
	}, totals)
	for _, filter := range []subscriber.Filter{
		{Search: "ан"}, {Topic: "offers"}, {Status: subscriber.StatusActive}, {Status: subscriber.StatusUnsubscribed}, {Status: subscriber.StatusUnsubscribed, Topic: "news"},
	} {
		assertListed(f, chats, filter, 100)
	}
}

func TestTotalsAndTheListFollowEveryChange(t *testing.T) {
	f := peopletest.New(t)
	must := func(_ any, err error) { require.NoError(t, err) }
	put := func(chatID int64, changes subscriber.Changes) {
		changes.Consent = "Form"
		must(f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, chatID, changes))
	}
	fold := func() { foldTotals(f) }

	for _, step := range []struct {
		name   string
		change func()
	}{
		{"Import", func() {
			f.Load("chat_id,first_name,status\n11,Анна,active\n12,Bo,active\n13,Cy,unsubscribed\n14,Di,blocked\n-15,Club,active\n-16,Team,active\n")
		}},
		{"Fold", fold},
		{"ImportAgain", func() { f.Load("chat_id,first_name,status\n11,Eve,unsubscribed\n12,Антон,active\n17,,active\n") }},
		{"PutTwoTopics", func() {
			put(18, subscriber.Changes{Topics: &[]string{"news", "offers"}, LastName: new("Андреева")})
		}},
		{"PutOtherTopic", func() { put(17, subscriber.Changes{Topics: &[]string{"offers"}}) }},
		{"WriteWithoutJoining", func() { f.Edit(19, nil, func(e *subscriber.Editor) { e.ChooseLanguage("ru") }) }},
		{"Join", func() { f.Edit(19, nil, peopletest.Join) }},
		{"LeaveOneOfTwo", func() { f.Edit(18, nil, peopletest.Leave) }},
		{"LeaveAll", func() { f.Edit(18, nil, (*subscriber.Editor).LeaveAll) }},
		{"Block", func() { f.Edit(12, nil, peopletest.Block) }},
		{"LeaveWhileBlocked", func() { f.Edit(12, nil, peopletest.Leave) }},
		{"Unblock", func() { f.Edit(12, nil, peopletest.Unblock) }},
		{"FailedDelivery", func() {
			must(nil, subscriber.MarkUndeliverable(f.Tx, []subscriber.Undeliverable{{BotID: peopletest.BotID, ChatID: 17, Reach: subscriber.Unreachable, At: f.Now()}}))
		}},
		{"Restore", func() { must(f.Subscribers.Restore(t.Context(), peopletest.Operator, peopletest.BotID, 17)) }},
		{"Move", func() { must(nil, subscriber.MoveChat(f.Tx, peopletest.BotID, -15, -10015)) }},
		{"Merge", func() {
			f.Edit(-10016, nil, func(e *subscriber.Editor) { e.Join(peopletest.Offers) })
			must(nil, subscriber.MoveChat(f.Tx, peopletest.BotID, -16, -10016))
		}},
		{"Erase", func() { f.Erase(19) }},
		{"WriteAfterErasure", func() { f.Edit(19, nil, peopletest.Leave) }},
		{"DeleteSubscriptions", func() { f.Exec(`DELETE FROM subscriptions WHERE topic_id = ?`, peopletest.Offers) }},
		{"FoldAgain", fold},
	} {
		step.change()
		t.Run(step.name, func(t *testing.T) {
			f := f
			f.T = t
			assertPlainAnswers(f)
		})
	}
	assert.Zero(t, f.Count(`subscriber_count_changes`))
}

func TestNobodyWaitsForAnothersTotals(t *testing.T) {
	f := peopletest.New(t)
	f.Load("11\n12\n")
	foldTotals(f)
	open := f.Tx.Begin()
	defer open.Rollback()
	require.NoError(t, open.Exec(`UPDATE subscribers SET reach = 'blocked' WHERE chat_id = 11`).Error)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, f.DB.With(ctx).Exec(`UPDATE subscribers SET reach = 'blocked' WHERE chat_id = 12`).Error)
	assert.Equal(t, subscriber.Totals{Active: 1, Blocked: 1}, readTotals(f))
	require.NoError(t, open.Commit().Error)
	assert.Equal(t, subscriber.Totals{Blocked: 2}, readTotals(f))
}

func TestTopicsAndTotalsSurviveChangesAtOnce(t *testing.T) {
	f := peopletest.New(t)
	const rounds, roundsPerChat = 12, 2
	edit := func(chatID int64, change func(*subscriber.Editor)) error {
		return f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
			return f.Subscribers.Edit(tx, peopletest.BotID, chatID, subscriber.Origin{Source: subscriber.SourceCommand}, func(e *subscriber.Editor) error {
				change(e)
				return nil
			})
		})
	}
	toggle := func(topicID int64) func(chatID int64) error {
		return func(chatID int64) error {
			return edit(chatID, func(e *subscriber.Editor) {
				if e.Subscribed(topicID) {
					e.Leave(topicID)
				} else {
					e.Join(topicID)
				}
			})
		}
	}
	changes := []func(chatID int64) error{
		toggle(peopletest.News),
		toggle(peopletest.Offers),
		func(chatID int64) error { return toggle(peopletest.Offers)(chatID - 10_000) },
		func(chatID int64) error {
			return f.DB.Tx(t.Context(), func(tx *gorm.DB) error { return subscriber.MoveChat(tx, peopletest.BotID, chatID, chatID-10_000) })
		},
		func(chatID int64) error {
			_, err := f.Upload(fmt.Sprintln(chatID))
			_, _ = f.Imports.ImportNext(t.Context()) // A chunk that loses a race fails, and is done again at the next call.
			return err
		},
	}
	for round := range int64(rounds) {
		var group errgroup.Group
		for _, change := range changes {
			group.Go(func() error { return change(-100 - round/roundsPerChat) })
		}
		require.NoError(t, group.Wait())
		assertPlainAnswers(f)
	}
}
