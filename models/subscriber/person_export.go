package subscriber

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// PersonalData is what one bot stores of a person, but for its copies of broadcasts.
type PersonalData struct {
	Bot BotName `json:"bot"`
	Record
	// Records has the rest, by the parts of chatTables. Empty parts are left out.
	Records map[string]json.RawMessage `json:"records"`
	// ErasedAt is set if the person was erased, and has not subscribed since.
	ErasedAt time.Time `json:"erased_at,omitzero"`
	// OptedOutAt is the last opt-out that came after an erasure, when the person had no history to hold it.
	OptedOutAt time.Time `json:"opted_out_at,omitzero"`
	// ChatIDs are all that the chat has had.
	ChatIDs []int64 `json:"-"`
}

// ExportPerson returns what a bot holds of a chat, followed by each other bot in
// scope that holds something. It is CodeNotFound if none does. It needs an
// operator, and is audited.
func (s *Store) ExportPerson(ctx context.Context, actor account.Actor, botID, chatID int64, scope Scope) (asked PersonalData, others []PersonalData, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ExportSubscribers, botID); err != nil {
		return asked, nil, err
	}
	bots, err := botsInScope(s.db.With(ctx), actor, botID, scope)
	if err != nil {
		return asked, nil, err
	}
	p, err := findPerson(s.db.With(ctx), idsOf(bots), chatID)
	if err != nil {
		return asked, nil, err
	}
	for _, b := range bots {
		switch data, err := s.exportFrom(ctx, actor, b, chatID, p); {
		case err != nil:
			return asked, nil, err
		case b.ID == botID:
			asked = data
		case len(data.Records) > 0:
			others = append(others, data)
		}
	}
	if len(asked.Records) == 0 && len(others) == 0 {
		return asked, nil, errNoSubscriber
	}
	return asked, others, nil
}

func (s *Store) exportFrom(ctx context.Context, actor account.Actor, b BotName, chatID int64, p person) (data PersonalData, err error) {
	waiting, err := s.imports.WaitingRows(ctx, b.ID, p.chatIDs)
	if err != nil {
		return data, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if data, err = s.personalData(tx, b, chatID, p); err != nil {
			return err
		}
		if waiting != nil {
			data.Records["waiting_rows"] = waiting
		}
		if len(data.Records) == 0 {
			return nil
		}
		return AuditChat(tx, actor, account.Deed{Action: "subscriber.export", Summary: i18n.T("Exported a subscriber's data"), BotID: b.ID, ChatID: data.Subscriber.ChatID})
	})
	return data, err
}

func (s *Store) personalData(tx *gorm.DB, b BotName, chatID int64, p person) (data PersonalData, err error) {
	data = PersonalData{Bot: b, Records: map[string]json.RawMessage{}, ChatIDs: p.chatIDs}
	if err := BlockErasures(tx, b.ID); err != nil {
		return data, err
	}
	if chatID, err = CurrentChatID(tx, b.ID, chatID); err != nil {
		return data, err
	}
	subscriber, err := subscriberOrStranger(tx, b.ID, chatID)
	if err != nil {
		return data, err
	}
	if data.Record, err = recordOf(tx, subscriber); err != nil {
		return data, err
	}
	mark, err := s.erasureOf(tx, b.ID, chatID)
	if err != nil {
		return data, err
	}
	data.ErasedAt = mark.At.UTC()
	if mark.OptOut.Left {
		data.OptedOutAt = mark.OptOut.time().UTC()
	}
	rows, err := s.rowsOf(tx, b.ID, p, "")
	if err != nil {
		return data, err
	}
	for _, table := range chatTables {
		if table.part == "" {
			continue
		}
		var part struct{ Shown string }
		err := tx.Raw(`SELECT jsonb_agg(r)::text AS shown FROM (`+table.shown+` WHERE `+table.rows+` ORDER BY 1) r`, rows.names()).Scan(&part).Error
		if err != nil {
			return data, fmt.Errorf("export a person's rows of %s: %w", table.name, err)
		}
		if part.Shown != "" {
			data.Records[table.part] = json.RawMessage(part.Shown)
		}
	}
	return data, nil
}
