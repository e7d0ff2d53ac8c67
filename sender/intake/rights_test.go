package intake_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
)

const club int64 = -1_000_000_000_050

// inClub returns an administrator of a supergroup, and a plain member.
func (f *fixture) inClub() (owner, member simulator.Person) {
	owner, member = simulator.Person{ID: 21, GroupID: club}, simulator.Person{ID: 22, GroupID: club}
	f.telegram.SetAdmins(club, owner.ID)
	return owner, member
}

func (f *fixture) failLookUps(fault simulator.Fault) {
	f.telegram.Script(simulator.Rule{Method: "getChatMember", Fault: fault}, simulator.Rule{Method: "getChatAdministrators", Fault: fault})
}

func TestListOfAdministratorsDecidesWhereMembersAreHidden(t *testing.T) {
	f := setup(t)
	owner, member := f.inClub()
	f.telegram.HideMembers(club)
	assert.Contains(t, f.ask(owner, "/subscribe news").Text, "You are subscribed")
	assert.Contains(t, f.ask(member, "/stop").Text, "Only an administrator")
	assert.Equal(t, []string{"news"}, f.chat(club).Topics)
}

func TestFailedLookUpRefusesNobodyAsAMemberAndLosesNoStop(t *testing.T) {
	for name, fault := range map[string]simulator.Fault{
		"Refused": simulator.Reject(http.StatusBadRequest, "Bad Request: CHAT_ADMIN_REQUIRED"),
		"Flood":   simulator.FloodAs400(),
		"Outage":  simulator.BadGateway(),
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			owner, _ := f.inClub()
			f.ask(owner, "/subscribe news")
			f.failLookUps(fault)
			assert.Contains(t, f.ask(owner, "/subscribe offers").Text, "could not check")
			assert.Equal(t, []string{"news"}, f.chat(club).Topics)

			assert.Contains(t, f.ask(owner, "/stop").Text, "unsubscribed")
			assert.Empty(t, f.chat(club).Topics)
			history, err := subscriber.History(f.db.With(t.Context()), f.bot.ID, club)
			require.NoError(t, err)
			assert.Contains(t, history[0].Detail().String(), "did not say whether")
		})
	}
}

func TestBriefFailureOfTheLookUpLetsNoMemberUnsubscribeTheGroup(t *testing.T) {
	f := setup(t)
	owner, member := f.inClub()
	f.ask(owner, "/subscribe news")
	for name, rules := range map[string][]simulator.Rule{
		"both calls fail once": {
			{Method: "getChatMember", Times: 1, Fault: simulator.BadGateway()},
			{Method: "getChatAdministrators", Times: 1, Fault: simulator.BadGateway()},
		},
		"a short flood wait":    {{Method: "getChatMember", Times: 1, Fault: simulator.Flood(1)}},
		"only the list answers": {{Method: "getChatMember", Fault: simulator.BadGateway()}},
	} {
		f.telegram.ClearFaults()
		f.telegram.Script(rules...)
		assert.Contains(t, f.ask(member, "/stop").Text, "Only an administrator", name)
	}
	assert.Equal(t, []string{"news"}, f.chat(club).Topics)
}

func TestTroubleOnSluicesSideLetsNoMemberUnsubscribeTheGroup(t *testing.T) {
	f := setup(t)
	owner, member := f.inClub()
	f.ask(owner, "/subscribe news")

	hungUp, hangUp := context.WithCancel(t.Context())
	hangUp()
	require.NoError(t, f.receiver.Receive(hungUp, f.bot, f.telegram.Write(member, "/stop").JSON))

	f.exec(`ALTER TABLE bots RENAME disconnected_at TO unreadable`)
	require.Error(t, f.receiver.Receive(t.Context(), f.bot, f.telegram.Write(member, "/stop").JSON), "the token could not be read")
	f.exec(`ALTER TABLE bots RENAME unreadable TO disconnected_at`)
	assert.Equal(t, []string{"news"}, f.chat(club).Topics)
}

func TestForwardedChangeWithoutALookUpHoldsUpNoOther(t *testing.T) {
	f := setup(t)
	owner, _ := f.inClub()
	batch := []simulator.Update{f.telegram.Write(owner, "/subscribe news"), f.telegram.Write(ann, "/subscribe news")}
	f.failLookUps(simulator.Flood(60))
	_, err := f.forward(batch...)
	assert.Equal(t, models.CodeUnavailable, models.CodeOf(err))
	assert.NotEmpty(t, f.chat(ann.ID).Topics)

	f.telegram.ClearFaults()
	f.telegram.SetChat(club, simulator.Kicked)
	result, err := f.forward(batch...)
	require.NoError(t, err, "to forward it again would never help")
	assert.Equal(t, intake.BatchResult{Repeated: 1, Failed: 1}, result)
}
