package intake

import (
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"

	"example.com/sluice/models/subscriber"
)

// isStatementError reports whether the database answered, and refused a statement.
func isStatementError(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.SeverityUnlocalized == "ERROR"
}

// isTransient reports whether the same update may succeed when it is tried
// again: a deadlock, a race for a key, a lack of resources, a cancelled query.
// A lost connection needs no mention, since nothing can be stored over it.
func isTransient(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (slices.Contains([]string{"40", "53", "55", "57", "58"}, pgErr.Code[:2]) || pgErr.ConstraintName == "subscribers_chat_unique")
}

// keepFailure stores why an update failed. A panic's stack is left to the log.
func (r *Receiver) keepFailure(tx *gorm.DB, c *conversation) error {
	reason, _, _ := strings.Cut(c.outcome.failure.Error(), "\n")
	return subscriber.KeepFailure(tx, c.key, c.update.Update, reason)
}
