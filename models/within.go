package models

import (
	"context"
	"fmt"

	"gorm.io/gorm"
)

type txKey struct{}

// Within returns a context in which a use case becomes part of tx. Its rows, audit
// entries and signals commit with tx or not at all, and a refusal undoes only its own part.
//
// Its locks last until tx ends, so call use cases in the order of their locks. Never
// pass the context to another goroutine, to a chore, or to a use case that calls Telegram
// while tx holds a lane. A use case that needs commits of its own says so.
func Within(tx *gorm.DB) context.Context {
	return context.WithValue(tx.Statement.Context, txKey{}, tx)
}

// Apart returns ctx without the transaction that Within may have put there.
func Apart(ctx context.Context) context.Context { return context.WithValue(ctx, txKey{}, nil) }

// IsWithin reports whether ctx comes from Within.
func IsWithin(ctx context.Context) bool { return joined(ctx) != nil }

func joined(ctx context.Context) *gorm.DB {
	tx, _ := ctx.Value(txKey{}).(*gorm.DB)
	return tx
}

// nest runs work under a savepoint. That is set and rolled back to in the context
// of outer, since work that failed because ctx ended must still be undone.
func nest(ctx context.Context, outer *gorm.DB, work func(tx *gorm.DB) error) error {
	return outer.Session(&gorm.Session{NewDB: true}).Transaction(func(tx *gorm.DB) error {
		// A planner option that work sets for its own queries would last until outer ends.
		var options string
		err := tx.Raw(`SELECT jsonb_object_agg(name, setting)::text FROM pg_settings WHERE name ~ '^(enable_|plan_cache_mode)'`).Scan(&options).Error
		if err != nil {
			return fmt.Errorf("read planner options: %w", err)
		}
		if err := work(tx.Session(&gorm.Session{NewDB: true, Context: ctx})); err != nil {
			return err
		}
		err = tx.Exec(`SELECT set_config(key, value, true) FROM jsonb_each_text(?::jsonb) WHERE value <> current_setting(key)`, options).Error
		if err != nil {
			return fmt.Errorf("restore planner options: %w", err)
		}
		return nil
	})
}
