package lane

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/bot"
)

// Trouble is what keeps a connected bot's lane from sending: a hold, a flood wait, the breaker, or several.
type Trouble struct {
	BotID int64 `json:"bot_id"`
	// Hold is empty unless Telegram refuses the token of TokenRevision, whether for a send or for updates.
	Hold          HoldReason `json:"hold"`
	TokenRevision int        `json:"token_revision"`
	// WaitStartedAt and WaitEndsAt are zero unless a flood wait is under way.
	WaitStartedAt time.Time `json:"wait_started_at"`
	WaitEndsAt    time.Time `json:"wait_ends_at"`
	// Probes counts the pauses since the breaker tripped.
	Probes int `json:"probes"`
}

// TroublesQuery selects every Trouble, for use inside another statement.
func TroublesQuery(tx *gorm.DB) *gorm.DB {
	return tx.Raw(`
		SELECT * FROM (
			SELECT b.id AS bot_id, b.token_revision, l.probes, w.started_at AS wait_started_at, w.ends_at AS wait_ends_at,
			       CASE WHEN l.refused_revision = b.token_revision THEN l.hold_reason WHEN b.intake_fault = ? THEN ? END AS hold
			FROM bots b JOIN lanes l ON l.bot_id = b.id
			LEFT JOIN LATERAL (
				SELECT started_at, l.not_before AS ends_at FROM flood_waits
				WHERE bot_id = b.id AND l.not_before > now() ORDER BY started_at DESC LIMIT 1) w ON true
			WHERE b.disconnected_at IS NULL) lanes
		WHERE hold IS NOT NULL OR wait_started_at IS NOT NULL OR probes > 0`, bot.FaultTokenRefused, HoldTokenRefused)
}
