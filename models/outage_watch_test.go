package models

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
)

func TestRefusedWriteIsRememberedForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &DB{writes: &writeWatch{}}
		assert.True(t, db.writes.note(&pgconn.PgError{Code: "57P01"}))
		assert.Empty(t, db.WriteOutage())
		assert.True(t, db.writes.note(&pgconn.PgError{Code: "53100"}))
		assert.Equal(t, DiskFull, db.WriteOutage())
		assert.False(t, db.writes.note(&pgconn.PgError{Code: "25006"}), "the connection may stay read-only")
		assert.Equal(t, ReadOnly, db.WriteOutage())
		time.Sleep(writeOutageLasts)
		assert.Empty(t, db.WriteOutage())
	})
}
