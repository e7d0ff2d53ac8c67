package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

const forum, channelInbox int64 = -1_000_000_000_070, -2_000_000_000_080

// say has someone write, and returns the reply. A group's rest is cut short, so the next message need not wait.
func (r rig) say(p simulator.Person, text string) simulator.Message {
	r.site.t.Helper()
	r.bot.Write(p, text)
	return r.lastReply(p)
}

func (r rig) lastReply(p simulator.Person) simulator.Message {
	r.site.t.Helper()
	r.drainReplies()
	r.stage.exec(`DELETE FROM chat_rests`)
	chat := p.ID
	if p.GroupID != 0 {
		chat = p.GroupID
	}
	messages := r.bot.Messages(chat)
	require.NotEmpty(r.site.t, messages)
	return messages[len(messages)-1]
}

// threadsOf returns the thread of each message that a chat was sent, from the given one on.
func (r rig) threadsOf(chat int64, from int) (threads []int64) {
	for _, message := range r.bot.Messages(chat)[from:] {
		threads = append(threads, message.ThreadID)
	}
	return threads
}

func TestRepliesAndCopiesGoToTheThreadThatAsked(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(0)))
	r.api.addTopic(r.botID, "offers")
	r.bot.SetAdmins(forum, 1)
	r.bot.SetChannelInbox(channelInbox)
	inNews, inOffers := simulator.Person{ID: 1, GroupID: forum, ThreadID: 7}, simulator.Person{ID: 1, GroupID: forum, ThreadID: 8}
	private := simulator.Person{ID: 2, ThreadID: 9}

	assert.EqualValues(t, 7, r.say(inNews, "/subscribe "+topic).ThreadID)
	offer := r.say(inOffers, "/start offers")
	r.bot.Press(inOffers, offer.ID, offer.Buttons[0][0].CallbackData)
	assert.EqualValues(t, 8, r.lastReply(inOffers).ThreadID)
	assert.EqualValues(t, 9, r.say(private, "/subscribe "+topic).ThreadID)
	assert.EqualValues(t, 3, r.say(simulator.Person{ID: 3, GroupID: channelInbox}, "/help").ThreadID)
	type consent struct {
		Topic    string
		ThreadID int64 `json:"thread_id"`
	}
	assert.Equal(t, []consent{{topic, 7}, {"offers", 8}}, decode[struct{ Consents []consent }](r.api.get(r.path("/subscribers/%d", forum))).Consents)

	r.runToEnd(r.prepareAlbum(t))
	r.stage.exec(`DELETE FROM chat_rests`)
	offers := r.draft(laterNotice)
	offers.Audience.Topic = "offers"
	id := r.api.createDraft(offers).ID
	r.api.preview(id)
	r.runToEnd(id)
	assert.Equal(t, []int64{7, 7, 7, 8}, r.threadsOf(forum, 3))
	assert.Equal(t, []int64{9, 9, 9}, r.threadsOf(private.ID, 1))
}

func TestClosedThreadCostsAGroupOnlyThatTopicsCopies(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(0)))
	r.api.addTopic(r.botID, "offers")
	r.bot.SetAdmins(forum, 1)
	r.say(simulator.Person{ID: 1, GroupID: forum, ThreadID: 7}, "/subscribe "+topic)
	r.say(simulator.Person{ID: 1, GroupID: forum, ThreadID: 8}, "/subscribe offers")
	broadcast := func() int64 {
		r.stage.exec(`DELETE FROM chat_rests`)
		id := r.prepare(notice)
		r.runToEnd(id)
		return id
	}

	for _, state := range []simulator.ThreadState{simulator.ThreadClosed, simulator.ThreadClosed, simulator.ThreadDeleted} {
		r.bot.SetThread(forum, 7, state)
		require.Equal(t, map[int64]outcome{forum: {"failed", "thread_closed"}}, notSent(r.api.deliveries(broadcast(), "")))
	}
	require.Equal(t, "active", r.api.subscriber(r.botID, forum).Status)

	r.stage.exec(`DELETE FROM chat_rests`)
	r.say(simulator.Person{ID: 1, GroupID: forum, ThreadID: 9}, "/subscribe "+topic)
	broadcast()
	assert.Equal(t, []int64{7, 8, 9, 9}, r.threadsOf(forum, 0), "no copy strays into General")
}
