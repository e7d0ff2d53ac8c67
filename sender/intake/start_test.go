package intake_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/source"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/simulator"
)

func (f *fixture) addLink(parameter, topic string, tags ...string) source.Link {
	f.t.Helper()
	link, err := source.NewStore(f.db).AddLink(f.t.Context(), admin, f.bot.ID, source.NewLink{
		Parameter: parameter, LinkChanges: source.LinkChanges{Name: &parameter, Topic: &topic, Tags: &tags},
	})
	require.NoError(f.t, err)
	return link
}

func (f *fixture) sources(chatID int64) [2]string {
	f.t.Helper()
	chat := f.chat(chatID)
	return [2]string{chat.Source, chat.LastSource}
}

func TestEveryStartParameterIsKept(t *testing.T) {
	f := setup(t)
	long := "<b>" + strings.Repeat("я", 300)
	cut := string([]rune(long)[:subscriber.MaxSourceLength])
	for _, step := range []struct{ text, first, last string }{
		{"/start", "", ""},
		{"/start Unsubscribe-1", "", ""},
		{"/start, please", "", ""},
		{"/start -Ad_1", "-Ad_1", "-Ad_1"},
		{"/start", "-Ad_1", "-Ad_1"},
		{"/subscribe offers", "-Ad_1", "-Ad_1"},
		{"/start NEWS", "-Ad_1", "NEWS"},
		{"/start " + long, "-Ad_1", cut},
	} {
		f.ask(ann, step.text)
		assert.Equal(t, [2]string{step.first, step.last}, f.sources(ann.ID), step.text)
	}

	member := simulator.Person{ID: 12, GroupID: -50}
	f.ask(member, "/start@"+f.bot.Username+" for-groups")
	assert.Equal(t, [2]string{"for-groups", "for-groups"}, f.sources(member.GroupID))
}

func TestSourcesAreTheSameInWhateverOrderStartsArrive(t *testing.T) {
	f := setup(t)
	for i, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1, 0, 2}} {
		person := simulator.Person{ID: int64(100 + i)}
		starts := []simulator.Update{f.telegram.Write(person, "/start a"), f.telegram.Write(person, "/start b"), f.telegram.Write(person, "/start c")}
		for _, n := range order {
			_, err := f.forward(starts[n])
			require.NoError(t, err)
		}
		assert.Equal(t, [2]string{"a", "c"}, f.sources(person.ID), order)
	}
	assert.Equal(t, 15, f.count(`subscriber_events WHERE kind = 'started'`))
}

func TestOneChatCannotGrowItsHistoryByStarts(t *testing.T) {
	f := setup(t)
	for batch := range slices.Chunk(make([]simulator.Update, 120), 60) {
		for i := range batch {
			batch[i] = f.telegram.Write(ann, fmt.Sprint("/start p", f.telegram.PendingUpdates()))
		}
		_, err := f.forward(batch...)
		require.NoError(t, err)
		assert.Equal(t, 51, f.count(`subscriber_events`))
	}
	history, err := subscriber.History(f.db.With(t.Context()), f.bot.ID, ann.ID)
	require.NoError(t, err)
	assert.Equal(t, [2]string{"p0", "p119"}, [2]string{history[50].Note, history[0].Note})
}

func TestALinkSetsItsTagsAndAsksForConsent(t *testing.T) {
	f := setup(t)
	link := f.addLink("Spring", "offers", "Ad", "spring")
	offersOnly := func(text string) bool {
		reply := f.ask(ann, text)
		return len(reply.Buttons) == 1 && strings.Contains(reply.Text, "Offers") && strings.Contains(reply.Text, "Would you like to subscribe?")
	}
	archive := func(archived bool) {
		_, err := source.NewStore(f.db).ArchiveLink(t.Context(), admin, f.bot.ID, link.ID, archived)
		require.NoError(t, err)
	}

	assert.False(t, offersOnly("/start spring"), "case matters")
	archive(true)
	assert.False(t, offersOnly("/start Spring"))
	assert.Equal(t, "Spring", f.chat(ann.ID).LastSource)
	assert.Empty(t, f.chat(ann.ID).Tags)

	archive(false)
	assert.True(t, offersOnly("/start Spring"))
	assert.Equal(t, subscriber.Tags{"ad", "spring"}, f.chat(ann.ID).Tags)
	assert.Empty(t, f.chat(ann.ID).Topics)

	f.exec(`UPDATE topics SET unlisted = true WHERE key = 'offers'`)
	assert.True(t, offersOnly("/start Spring"))

	f.exec(`UPDATE topics SET archived = true WHERE key = 'offers'`)
	assert.NotContains(t, f.ask(ann, "/start Spring").Text, "Offers")
}

func TestOnlyAnAdministratorsStartTagsAGroup(t *testing.T) {
	f := setup(t)
	f.addLink("ad", "news", "vip")
	owner, member := f.inClub()
	assert.Contains(t, f.ask(member, "/start ad").Text, "Would you like to subscribe?")
	assert.Empty(t, f.chat(club).Tags)
	f.ask(owner, "/start ad")
	assert.Equal(t, subscriber.Tags{"vip"}, f.chat(club).Tags)
}

func TestAForwardedStartIsKeptWhenAdministratorsAreUnknown(t *testing.T) {
	for name, fault := range map[string]simulator.Fault{"Refused": simulator.Reject(http.StatusBadRequest, "Bad Request: CHAT_ADMIN_REQUIRED"), "Outage": simulator.BadGateway()} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			f.addLink("ad", "news", "vip")
			owner, _ := f.inClub()
			f.failLookUps(fault)
			_, err := f.forward(f.telegram.Write(owner, "/start ad"))
			require.NoError(t, err)
			assert.Equal(t, "ad", f.chat(club).Source)
			assert.Empty(t, f.chat(club).Tags)
		})
	}
}

func TestSomeoneErasedWhoFollowsALinkGetsItsTags(t *testing.T) {
	f := setup(t)
	f.addLink("back", "news", "ad")
	_, err := f.config.Subscribers.Erase(t.Context(), admin, f.bot.ID, ann.ID, subscriber.EveryBot)
	require.NoError(t, err)
	f.exec(`UPDATE erased_chats SET erased_at = erased_at - interval '1 hour'`)
	f.ask(ann, "/start back")
	assert.Equal(t, subscriber.Tags{"ad"}, f.chat(ann.ID).Tags)
}

func TestLinksCostNoRoundTrip(t *testing.T) {
	f, proxy := setupAfar(t, 0)
	f.addLink("ad", "news", "ad")
	trips := func(text string) int64 {
		fewest := int64(1000)
		// The first batches on a connection also prepare their statements.
		for range 4 {
			before := proxy.RoundTrips()
			_, err := f.forward(f.crowdWrites(3, text)...)
			require.NoError(t, err)
			fewest = min(fewest, int64(proxy.RoundTrips()-before))
		}
		return fewest
	}
	assert.Equal(t, trips("/start"), trips("/start ad"))
}
