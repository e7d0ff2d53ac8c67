package models

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
)

const (
	signalChannel = "sluice"
	// A connection that died in silence delivers nothing, so a quiet one is pinged.
	listenerPingEvery   = 30 * time.Second
	listenerPingTimeout = 5 * time.Second
)

// Subject is what a signal is about.
type Subject string

// The subjects of signals.
const (
	// LaneHasWork says that a bot may have deliveries to claim.
	LaneHasWork Subject = "lane"
	// LaneStopped follows a flood wait, a pause or a cancel: the bot's calls that are claimed and not started must not start.
	LaneStopped Subject = "stop"
	// BotChanged says that a bot was connected or its settings changed.
	BotChanged Subject = "bot"
	// ChoreWaiting says that there is background work, such as an import.
	ChoreWaiting Subject = "chore"
)

// Signal wakes the processes that sleep. It is only a hint: signals are lost
// while a connection is down, so every listener also looks now and then.
type Signal struct {
	Subject Subject
	BotID   int64
}

// Notify signals every process once tx commits.
func Notify(tx *gorm.DB, subject Subject, botID int64) error {
	payload := fmt.Sprintf("%s %d", subject, botID)
	return ExecLater(tx, "signal "+payload, `SELECT pg_notify(?, ?)`, signalChannel, payload)
}

// Listen passes signals to handle until ctx ends or the connection breaks.
func (db *DB) Listen(ctx context.Context, handle func(Signal)) error {
	conn, err := db.HoldSession(ctx, 2*listenerPingEvery)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	for {
		// Listening again is harmless, and serves as the ping.
		pingCtx, cancel := context.WithTimeout(ctx, listenerPingTimeout)
		_, err := conn.Exec(pingCtx, "LISTEN "+signalChannel)
		cancel()
		if err == nil {
			err = relaySignals(ctx, conn, handle)
		}
		if err != nil {
			return fmt.Errorf("listen for signals: %w", err)
		}
	}
}

// relaySignals returns nil when it is time for a ping.
func relaySignals(ctx context.Context, conn *pgx.Conn, handle func(Signal)) error {
	waitCtx, cancel := context.WithTimeout(ctx, listenerPingEvery)
	defer cancel()
	for {
		notification, err := conn.WaitForNotification(waitCtx)
		if waitCtx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		subject, id, _ := strings.Cut(notification.Payload, " ")
		if botID, err := strconv.ParseInt(id, 10, 64); err == nil {
			handle(Signal{Subject: Subject(subject), BotID: botID})
		}
	}
}
