package intake_test

import (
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

func TestForwardedChangeWithoutALookUpHoldsUpNoOther(t *testing.T) {
	f := setup(t)
	owner, _ := f.inClub()
	batch := []simulator.Update{f.telegram.Write(owner, "/subscribe news"), f.telegram.Write(ann, "/subscribe news")}
	f.telegram.Script(simulator.Rule{Method: "getChatMember", Times: 1, Fault: simulator.BadGateway()})
	_, err := f.forward(batch...)
	assert.Equal(t, models.CodeUnavailable, models.CodeOf(err))
	assert.NotEmpty(t, f.chat(ann.ID).Topics)

	f.telegram.SetChat(club, simulator.Kicked)
	result, err := f.forward(batch...)
	require.NoError(t, err, "to forward it again would never help")
	assert.Equal(t, intake.BatchResult{Repeated: 1, Failed: 1}, result)
}
