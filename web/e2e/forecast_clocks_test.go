package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestAWaitingCopyFollowsItsChatsQuietHours(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(6)))
	quiet, end := quietNow()
	r.configure(object{"quiet_hours": quiet})
	r.change(r.chats[5], object{"quiet_hours": quiet})
	id := r.prepare(notice)
	r.api.launch(id)
	r.stage.awaitDue(id, r.chats[5], end)

	ways := []func(chat int64){
		func(chat int64) { r.bot.Write(simulator.Person{ID: chat}, "/quiet off") },
		func(chat int64) { r.bot.Write(simulator.Person{ID: chat}, "/timezone "+utcMinus5) },
		func(chat int64) { r.change(chat, object{"quiet_hours": "off"}) },
		func(chat int64) { r.importCSV(fmt.Sprintf("chat_id,quiet_hours\n%d,off\n", chat)) },
		func(int64) { r.configure(object{"quiet_hours": ""}) },
	}
	for i, wake := range ways {
		require.Zero(t, r.bot.Copies(notice)[r.chats[i]])
		wake(r.chats[i])
		r.awaitCopy(r.chats[i])
	}

	sooner := end.Add(-time.Hour)
	r.change(r.chats[5], object{"quiet_hours": quiet[:len("22:00-")] + sooner.Format("15:04")})
	r.stage.awaitDue(id, r.chats[5], sooner)
	require.Zero(t, r.bot.Copies(notice)[r.chats[5]], "their own quiet hours outlast the bot's")
}

func TestALocalTimeFollowsChangesOfZone(t *testing.T) {
	t.Parallel()
	shared := newSite(t)
	running := shared.serve()

	t.Run("the start follows the bot's zone, either way", func(t *testing.T) {
		t.Parallel()
		r := shared.rigFor(t, running, fast(1))
		id, at := r.scheduleLocally(6 * time.Hour)
		for zone, shift := range map[string]time.Duration{utcPlus3: -3 * time.Hour, utcMinus5: 5 * time.Hour} {
			r.configure(object{"timezone": zone})
			require.WithinDuration(t, at.Add(shift), r.api.forecast(id).Waves[0].At, 0)
			waitFor(t, "the start to move", func() bool {
				return decode[struct {
					StartsAt time.Time `json:"starts_at"`
				}](r.api.get(broadcastPath(id))).StartsAt.Equal(at.Add(shift))
			})
		}
	})

	t.Run("copies follow, before and after the first wave", func(t *testing.T) {
		t.Parallel()
		r := shared.rigFor(t, running, fast(5))
		r.configure(object{"timezone": utcMinus5})
		id, _ := r.scheduleLocally(time.Hour)
		first, westward, eastward, justLate, withBot := r.chats[0], r.chats[1], r.chats[2], r.chats[3], r.chats[4]
		r.change(first, object{"timezone": "UTC"})
		at := r.stage.bringForward(id)
		r.awaitCopy(first)

		r.change(westward, object{"timezone": "Pacific/Honolulu"})
		r.change(eastward, object{"timezone": utcPlus3})
		r.change(justLate, object{"timezone": "Africa/Abidjan"})
		r.awaitCopy(justLate)
		r.configure(object{"timezone": utcMinus3})
		r.api.awaitCount(id, "sent", 2)

		want := map[int64]time.Time{withBot: at.Add(3 * time.Hour), westward: at.Add(10 * time.Hour), eastward: at.Add(21 * time.Hour)}
		var shown []time.Time
		for _, wave := range r.api.forecast(id).Waves {
			shown = append(shown, wave.At.UTC())
		}
		require.Equal(t, []time.Time{at, want[withBot], want[westward], want[eastward]}, shown)
		for chat, due := range want {
			r.stage.awaitDue(id, chat, due)
		}
		require.Len(t, r.copyTimes(), 2)
	})
}

func TestTheWavesOfALaunchedBroadcastCountItsCopies(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(3))
	r.change(r.chats[1], object{"timezone": utcMinus5})
	r.change(r.chats[2], object{"timezone": utcMinus3})
	b := r.server.browser()
	b.signInAs("operator")
	id, _ := r.scheduleLocally(time.Hour)
	fixed := r.prepareWith(laterNotice, object{"send_at": time.Now().UTC().Add(time.Hour).Format(wallLayout), "send_zone": "UTC"})
	r.api.launch(fixed)
	r.importCSV(fmt.Sprintf("chat_id\n%d\n", firstChat+99))
	b.visit(broadcastPath(id))
	b.awaitText("The audience has grown from 3 to 4")
	b.screenshot("waves-outgrown")
	b.visit(broadcastPath(fixed))
	b.awaitText("The audience has grown from 3 to 4")
	b.screenshot("fixed-time-outgrown")
	require.True(t, r.api.forecast(id).Outgrown)
	require.Contains(t, string(r.api.get(broadcastPath(id)+"/preflight").body), "The audience has grown from 3 to 4")
	r.api.post(r.path("/subscribers/%d/unsubscribe", firstChat+99), object{}).ok()
	require.False(t, r.api.forecast(id).Outgrown)

	r.stage.bringForward(id)
	r.awaitCopy(r.chats[0])
	r.importCSV(fmt.Sprintf("chat_id,timezone\n%d,Pacific/Honolulu\n", firstChat+100))
	r.api.post(r.path("/subscribers/%d/unsubscribe", r.chats[2]), object{}).ok()

	b.visit(broadcastPath(id))
	b.awaitText(utcMinus5)
	require.NotContains(t, b.text("#waves"), "Honolulu", "whoever joins after the launch gets no copy")
	require.NotContains(t, b.text("#waves"), utcMinus3, "nor does whoever has left")
	r.change(r.chats[1], object{"timezone": "America/Phoenix"})
	b.awaitText("America/Phoenix")
	b.screenshot("waves-under-way")
}
