package lane_test

import (
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/lane"
	"example.com/sluice/web/localdb/dbtest"
)

const botID int64 = 1

// process calls as one bot, through a pool of its own, and has no delivery.
type process struct {
	t     *testing.T
	db    *models.DB
	lanes *lane.Store
}

// setup returns two processes on one database.
func setup(t *testing.T) (first, second process) {
	t.Helper()
	t.Parallel()
	url := dbtest.URL(t)
	open := func() process {
		db := dbtest.Open(t, url)
		return process{t: t, db: db, lanes: lane.NewStore(db)}
	}
	first, second = open(), open()
	first.exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off')`)
	return first, second
}

func (p process) exec(statement string) {
	p.t.Helper()
	require.NoError(p.t, p.db.With(p.t.Context()).Exec(statement).Error)
}

// earn gives the lane the one permit that an idle lane has.
func (p process) earn() {
	p.t.Helper()
	p.exec(`UPDATE lanes SET next_slot = 'epoch', next_free_slot = 'epoch'`)
}

// withLane locks the lane for use, saves it, and returns it after the commit.
func (p process) withLane(use func(tx *gorm.DB, l *lane.Lane, now time.Time)) (locked *lane.Lane) {
	p.t.Helper()
	require.NoError(p.t, p.db.Tx(p.t.Context(), func(tx *gorm.DB) error {
		taken, err := lane.TryLock(tx, []int64{botID})()
		require.NoError(p.t, err)
		require.Len(p.t, taken.Lanes, 1)
		locked = taken.Lanes[0]
		use(tx, locked, taken.Now)
		return lane.Save(tx, taken.Lanes)
	}))
	return locked
}

// take reads the chat's stored spacing, and asks for a permit.
func (p process) take(request lane.Request) (permit lane.Permit, ok bool) {
	p.t.Helper()
	p.withLane(func(tx *gorm.DB, l *lane.Lane, _ time.Time) {
		var freeAt sql.NullTime
		require.NoError(p.t, tx.Raw(`SELECT `+lane.StoredFreeAtSQL("?", "?"), botID, request.Chat.ID).Row().Scan(&freeAt))
		request.Chat.StoredFreeAt, request.Timeout = freeAt.Time, time.Minute
		permit, ok = l.Take(request)
	})
	return permit, ok
}

// mayCall reports whether a message to the chat gets a permit, the pace aside.
func (p process) mayCall(chatID int64) bool {
	p.t.Helper()
	p.earn()
	_, ok := p.take(lane.Request{Chat: lane.Chat{ID: chatID}, Messages: 1})
	return ok
}

// permit takes a permit for a message to the chat, which there must be.
func (p process) permit(chatID int64) lane.Permit {
	p.t.Helper()
	p.earn()
	permit, ok := p.take(lane.Request{Chat: lane.Chat{ID: chatID}, Messages: 1})
	require.True(p.t, ok)
	return permit
}

func (p process) record(permit lane.Permit, answer lane.Answer) {
	p.t.Helper()
	result := lane.Result{Permit: permit, Answer: answer}
	require.NoError(p.t, p.db.Tx(p.t.Context(), func(tx *gorm.DB) error {
		lanes, err := lane.LockForResults(tx, []lane.Result{result}, gorm.Expr(`'{}'::bigint[]`))
		require.NoError(p.t, err)
		for _, l := range lanes {
			require.NoError(p.t, l.Record(tx, result))
		}
		return lane.Save(tx, lanes)
	}))
}

func (p process) gate() lane.Gate {
	p.t.Helper()
	gate, err := lane.GateOf(p.db.With(p.t.Context()), botID)
	require.NoError(p.t, err)
	return gate
}
