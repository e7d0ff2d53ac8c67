package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/source"
	"example.com/sluice/models/subscriber"
)

type fixture struct {
	peopletest.Fixture
	store    *source.Store
	updateID int64
}

func setup(t *testing.T) *fixture {
	t.Helper()
	f := peopletest.New(t)
	return &fixture{Fixture: f, store: source.NewStore(f.DB)}
}

func (f *fixture) does(chatID int64, changes ...func(*subscriber.Editor)) {
	f.T.Helper()
	for _, change := range changes {
		f.updateID++
		f.Edit(chatID, &subscriber.Update{ID: f.updateID, Date: f.Now().Unix()}, change)
	}
}

func start(parameter string) func(*subscriber.Editor) {
	return func(e *subscriber.Editor) { e.Started(parameter) }
}

func (f *fixture) daysPass(days int) {
	f.Exec(`UPDATE subscribers SET source_joined_at = source_joined_at - make_interval(days => ?)`, days)
}

func (f *fixture) list(filter source.Filter, request models.PageRequest) models.Page[source.Figures] {
	f.T.Helper()
	page, err := f.store.List(f.T.Context(), peopletest.Operator, peopletest.BotID, filter, request)
	require.NoError(f.T, err)
	return page
}

func (f *fixture) figures(parameter string) source.Figures {
	f.T.Helper()
	page := f.list(source.Filter{Parameter: parameter}, models.PageRequest{})
	require.Len(f.T, page.Items, 1)
	return page.Items[0]
}

func TestStillThereIsWhatAChatWasOnThatDay(t *testing.T) {
	f := setup(t)
	const stays, leavesAtOnce, blocksEarly, returnsEarly, leavesLater, returnsLater, leavesLast, onlyStarts, leftBefore, young, other = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	f.does(leftBefore, peopletest.Join, peopletest.Leave, start("ad"))
	f.does(onlyStarts, start("ad"))
	f.does(other, start("Ad"), peopletest.Join, start("ad"))
	f.does(leavesAtOnce, start("ad"), func(e *subscriber.Editor) { e.Join(peopletest.News); e.LeaveAll() })
	for _, chatID := range []int64{stays, blocksEarly, returnsEarly, leavesLater, returnsLater, leavesLast} {
		f.does(chatID, start("ad"), peopletest.Join)
	}
	f.daysPass(3)
	f.does(blocksEarly, peopletest.Block)
	f.does(returnsEarly, peopletest.Leave, peopletest.Join)
	f.does(returnsLater, peopletest.Leave)
	assert.Equal(t, source.Figures{Parameter: "ad", Started: 9, Subscribed: 7, Active: 4, Returned: 1, Position: 1}, f.figures("ad"))

	f.daysPass(7)
	f.does(leavesLater, peopletest.Leave)
	f.does(returnsLater, peopletest.Join)
	assert.Equal(t, source.Stay{OldEnough: 7, StillThere: 4}, f.figures("ad").After7)
	assert.Zero(t, f.figures("ad").After30)

	f.daysPass(25)
	f.does(leavesLast, peopletest.Block)
	f.does(young, start("ad"), peopletest.Join)
	assert.Equal(t, source.Figures{
		Parameter: "ad", Started: 10, Subscribed: 8, Active: 4, Returned: 1, Position: 1,
		After7: source.Stay{OldEnough: 7, StillThere: 4}, After30: source.Stay{OldEnough: 7, StillThere: 4},
	}, f.figures("ad"))
}

func TestAMergedGroupKeepsItsFirstSourceAndItsAge(t *testing.T) {
	f := setup(t)
	f.does(-5, start("first"), peopletest.Join)
	f.daysPass(10)
	f.does(-1005, start("second"))
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -5, -1005))
	f.does(-1005, start("third"))

	assert.Equal(t, "third", f.Chat(-1005).LastSource)
	assert.Equal(t, source.Stay{OldEnough: 1, StillThere: 1}, f.figures("first").After7)
}

func TestAMergedGroupThatHasLeftDoesNotStay(t *testing.T) {
	f := setup(t)
	f.does(-5, start("ad"), peopletest.Join)
	f.does(-1005, start("ad"), peopletest.Leave)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -5, -1005))
	f.daysPass(8)
	assert.Equal(t, source.Stay{OldEnough: 1}, f.figures("ad").After7)
}

func TestOnlyATopicSinceTheStartCountsAsSubscribed(t *testing.T) {
	f := setup(t)
	f.does(11, start("ad"))
	f.Edit(11, nil, peopletest.Leave)
	f.does(12, start("ad"))
	f.Load("chat_id,status\n12,unsubscribed\n")
	assert.Zero(t, f.figures("ad").Subscribed, "the team's word that someone left is no subscription")

	f.does(13, peopletest.Join, peopletest.Leave, start("again"), func(e *subscriber.Editor) { e.Join(peopletest.News); e.LeaveAll() })
	assert.EqualValues(t, 1, f.figures("again").Subscribed)
}

func TestASourceThatIsCutAtASpaceCanBeFound(t *testing.T) {
	f := setup(t)
	word := strings.Repeat("a", subscriber.MaxSourceLength-1)
	f.does(11, start(word+" more"))
	assert.EqualValues(t, 1, f.figures(f.Chat(11).Source).Started)
}

func TestAnImportedSourceIsCountedAndStaysTheFirst(t *testing.T) {
	f := setup(t)
	f.Load("chat_id,source\n11,Shop\n12,Shop\n")
	f.does(11, start("ad"), peopletest.Block)
	f.daysPass(8)
	assert.Equal(t, source.Figures{
		Parameter: "Shop", Started: 2, Subscribed: 2, Active: 1, After7: source.Stay{OldEnough: 2, StillThere: 1}, Position: 1,
	}, f.figures("Shop"))
	assert.EqualValues(t, 1, f.figures("ad").Returned)
}

func TestAnErasureLeavesNoParameter(t *testing.T) {
	f := setup(t)
	f.does(1, start("customer-77"), peopletest.Join, start("customer-78"), start("customer-79"))
	f.Erase(1)

	var tables []string
	require.NoError(t, f.Tx.Raw(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`).Scan(&tables).Error)
	for _, table := range tables {
		assert.Zero(t, f.Count(fmt.Sprintf(`%s t WHERE t::text LIKE '%%customer-%%'`, table)), table)
	}
}

func TestSourcesArePagedAndSearched(t *testing.T) {
	f := setup(t)
	f.Exec(`INSERT INTO subscribers (bot_id, chat_id, source, last_source) VALUES
		(1, 1, 'big', 'big'), (1, 2, 'big', 'later'), (1, 3, 'NEWS', 'NEWS'), (1, 4, '100%', '100%'), (1, 5, '', ''), (2, 6, 'of-another', 'of-another')`)
	f.mustAdd("Метро", "unused")
	_, err := f.store.ArchiveLink(t.Context(), peopletest.Operator, peopletest.BotID, f.mustAdd("Old", "old").ID, true)
	require.NoError(t, err)

	parameters := func(search string) (all []string) {
		for request := (models.PageRequest{Limit: 2}); ; {
			page := f.list(source.Filter{Search: search}, request)
			for _, item := range page.Items {
				all = append(all, item.Parameter)
			}
			if request.After = page.Next; page.Next == "" {
				return all
			}
		}
	}
	assert.Equal(t, []string{"unused", "big", "100%", "NEWS", "later", "old"}, parameters(""))
	assert.Equal(t, []string{"100%"}, parameters("%"))
	assert.Equal(t, []string{"unused"}, parameters("мет"))
	assert.Equal(t, []string{"NEWS"}, parameters("ew"))
	assert.Equal(t, "news", f.figures("NEWS").Topic)

	f.mustAdd("Named later", "big")
	assert.Equal(t, "Named later", f.figures("big").Link.Name)
	assert.EqualValues(t, 2, f.figures("big").Started)
}
