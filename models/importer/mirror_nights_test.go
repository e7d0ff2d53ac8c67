package importer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

// customer is a made-up person: what the company's database holds of them, and what Sluice ought to.
type customer struct {
	inList bool
	plan   string
	// tellsLeft has the next file say that they left.
	tellsLeft bool

	subscribed, own, optedOut, erased bool
	storedPlan                        string
}

type company struct {
	peopletest.Fixture
	random *rand.Rand
	people map[int64]*customer
	// returns counts those who came back after a removal.
	removed map[int64]bool
	returns int
}

func (c *company) chats() []int64 { return slices.Sorted(maps.Keys(c.people)) }

// pick returns someone who is not erased.
func (c *company) pick(fits func(*customer) bool) (int64, *customer) {
	chats := slices.DeleteFunc(c.chats(), func(chat int64) bool { return c.people[chat].erased || !fits(c.people[chat]) })
	chat := chats[c.random.IntN(len(chats))]
	return chat, c.people[chat]
}

func (c *company) anyPlan() string { return []string{"", "free", "pro", "max"}[c.random.IntN(4)] }

// day changes the company's list, and lets some people choose for themselves.
func (c *company) day() {
	anyone, inList := func(*customer) bool { return true }, func(p *customer) bool { return p.inList }
	for range 4 {
		_, p := c.pick(inList)
		p.inList = false
		_, p = c.pick(func(p *customer) bool { return !p.inList })
		p.inList = true
		_, p = c.pick(anyone)
		p.plan = c.anyPlan()
	}
	chat, p := c.pick(anyone)
	inChat(c.Fixture, chat, peopletest.Join)
	p.subscribed, p.own, p.optedOut = true, true, false

	chat, p = c.pick(func(p *customer) bool { return !p.inList && !p.optedOut })
	putNews(c.Fixture, chat, c.random.IntN(2) == 0)
	p.subscribed = true

	switch chat, p = c.pick(inList); c.random.IntN(4) {
	case 0:
		// The company goes on exporting them.
		c.Erase(chat)
		*p = customer{inList: true, plan: p.plan, erased: true}
	case 1:
		p.tellsLeft = !p.own && !p.optedOut
	default:
		inChat(c.Fixture, chat, (*subscriber.Editor).LeaveAll)
		p.subscribed, p.own, p.optedOut = false, false, true
	}
}

func (c *company) export() string {
	var file strings.Builder
	file.WriteString("chat_id,plan,status\n")
	chats := c.chats()
	c.random.Shuffle(len(chats), func(i, j int) { chats[i], chats[j] = chats[j], chats[i] })
	for _, chat := range chats {
		if p := c.people[chat]; p.inList {
			fmt.Fprintf(&file, "%d,%s,%s\n", chat, p.plan, map[bool]string{false: "active", true: "unsubscribed"}[p.tellsLeft])
		}
	}
	return file.String()
}

// night is what a mirror ought to do.
func (c *company) night() (added, dropped int64) {
	for chat, p := range c.people {
		switch {
		case p.inList && p.tellsLeft:
			p.subscribed, p.own, p.optedOut, p.tellsLeft = false, false, true, false
		case p.erased, p.optedOut:
		case p.inList:
			if !p.subscribed {
				added++
			}
			if !p.subscribed && c.removed[chat] {
				c.returns++
			}
			p.subscribed, p.storedPlan = true, p.plan
		case p.subscribed && !p.own:
			p.subscribed, c.removed[chat] = false, true
			dropped++
		}
	}
	return added, dropped
}

func (c *company) requireInStep(night int) {
	c.T.Helper()
	var subscribed, want, stored []string
	for _, chat := range c.chats() {
		if p := c.people[chat]; p.subscribed {
			subscribed = append(subscribed, fmt.Sprint(chat))
		}
		if p := c.people[chat]; p.storedPlan != "" {
			want = append(want, fmt.Sprint(chat, " ", p.storedPlan))
		}
	}
	require.Equal(c.T, fmt.Sprint(subscribed), fmt.Sprint(inNews(c.Fixture)), "the topic after night %d", night)
	require.NoError(c.T, c.Tx.Raw(`SELECT concat_ws(' ', chat_id, attributes ->> 'plan') FROM subscribers WHERE attributes <> '{}' ORDER BY chat_id`).Scan(&stored).Error)
	require.Equal(c.T, want, stored, "the plans after night %d", night)
}

func TestThirtyNightlyMirrorsEndWithExactlyTheRightPeople(t *testing.T) {
	const cutOffNight = 17
	c := company{Fixture: peopletest.New(t), random: rand.New(rand.NewPCG(16, 30)), people: map[int64]*customer{}, removed: map[int64]bool{}}
	for i := range int64(300) {
		c.people[5100000000+7919*i] = &customer{inList: i < 220, plan: c.anyPlan()}
	}
	for night := 1; night <= 30; night++ {
		if night > 1 {
			c.day()
		}
		file := c.export()
		if night == cutOffNight {
			// The cut falls between two rows, so only the limit can tell.
			imp := mirror(c.Fixture, file[:strings.LastIndex(file[:len(file)*3/4], "\n")+1], importer.DefaultMaxRemovedPercent)
			require.Contains(t, imp.Error, "more than the limit")
		} else {
			imp := mirror(c.Fixture, file, importer.DefaultMaxRemovedPercent)
			require.Equal(t, importer.StatusDone, imp.Status, imp.Error)
			added, dropped := c.night()
			require.Equal(t, []int64{added, dropped}, []int64{imp.Subscribed, imp.Dropped}, "night %d", night)
		}
		c.requireInStep(night)
	}
	require.NotZero(t, c.returns)
	require.NotZero(t, c.Count(`erased_chats`))
	for chat, p := range c.people {
		if p.erased {
			require.Zero(t, c.Count(fmt.Sprint(`subscribers WHERE chat_id = `, chat)))
		}
	}
}
