package alert

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/event"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// cause is a state that holds now and can clear. It is told once while it lasts.
type cause struct {
	// name is stored in alerts_raised, so a change of its form would repeat alerts at an upgrade.
	name string
	notice
}

// news is what a check has to act on.
type news struct {
	eventsWait bool
	// begun are the causes that have not been told, and over names the told ones that hold no more.
	begun []cause
	over  []string
}

func (n news) none() bool { return !n.eventsWait && len(n.begun) == 0 && len(n.over) == 0 }

func (s *Store) findNews(tx *gorm.DB) (news, error) {
	intakes, err := bot.TroublesOf(tx, account.AllBots())
	if err != nil {
		return news{}, err
	}
	state, err := readState(tx)
	if err != nil {
		return news{}, err
	}
	conversations, err := conversationCauses(tx, state)
	if err != nil {
		return news{}, err
	}
	present := slices.Concat(reviewCauses(state.Backlogs), heldLaneCauses(state.Lanes), longWaitCauses(state.Lanes), s.intakeCauses(intakes), conversations)

	found := news{eventsWait: state.EventsWait}
	for _, c := range present {
		if !slices.Contains(state.Raised, c.name) {
			found.begun = append(found.begun, c)
		}
	}
	for _, name := range state.Raised {
		if !slices.ContainsFunc(present, func(c cause) bool { return c.name == name }) {
			found.over = append(found.over, name)
		}
	}
	return found, nil
}

// polledState is what the sources of causes look at, and what has been told.
type polledState struct {
	Now        time.Time
	EventsWait bool
	Backlogs   []outbox.ReviewBacklog `gorm:"serializer:json"`
	Lanes      []lane.Trouble         `gorm:"serializer:json"`
	Queues     []inbox.Queue          `gorm:"serializer:json"`
	Raised     []string               `gorm:"serializer:json"`
}

// readState asks its questions in one statement, since an idle server repeats them every few seconds.
func readState(tx *gorm.DB) (state polledState, err error) {
	err = tx.Raw(`
		SELECT clock_timestamp() AS now, EXISTS (?) AS events_wait,
		       (SELECT json_agg(backlog) FROM (?) backlog) AS backlogs,
		       (SELECT json_agg(trouble) FROM (?) trouble) AS lanes,
		       (SELECT json_agg(queue) FROM (?) queue) AS queues,
		       (SELECT json_agg(cause) FROM alerts_raised) AS raised`,
		event.Alerts.PendingQuery(tx), outbox.ReviewBacklogsQuery(tx), lane.TroublesQuery(tx), inbox.QueuesQuery(tx)).Scan(&state).Error
	if err != nil {
		return state, fmt.Errorf("look for causes of alerts: %w", err)
	}
	return state, nil
}
