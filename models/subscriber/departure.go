package subscriber

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// erasuresListedFor is how long an erased chat's id is kept, encrypted, for scripts to hear of it.
const erasuresListedFor = 30 * 24 * time.Hour

// DepartureStatus says why an id has no subscriber any more.
type DepartureStatus string

// The reasons.
const (
	DepartureErased DepartureStatus = "erased"
	DepartureMoved  DepartureStatus = "moved"
)

var departureStatuses = []DepartureStatus{DepartureErased, DepartureMoved}

// Departure is such an id, as the list of changes shows it.
type Departure struct {
	ChatID int64           `json:"chat_id"`
	Status DepartureStatus `json:"status"`
	// MovedTo is the id of the supergroup that a group became.
	MovedTo   int64     `json:"moved_to,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (d Departure) date() time.Time { return d.UpdatedAt }

// erasureIsNews reports whether a bot's scripts are to hear of an erasure that is about to be made. Those of a bot that
// neither has the person nor was asked must not learn their id. A repeat is no news, or a script that passes erasures back would never rest.
func (s *Store) erasureIsNews(tx *gorm.DB, botID int64, p person, asked bool) (news bool, err error) {
	err = tx.Raw(`
		SELECT EXISTS (SELECT FROM subscribers WHERE `+ofChat+`)
			OR @asked AND NOT EXISTS (SELECT FROM erased_chats WHERE bot_id = @bot AND digest = ANY(@digests ::bytea[]))`,
		map[string]any{"bot": botID, "chats": models.Array(p.chatIDs), "digests": models.Array(digestsOf(s.chatKey, p.chatIDs)), "asked": asked}).Scan(&news).Error
	if err != nil {
		return false, fmt.Errorf("look for an earlier erasure: %w", err)
	}
	return news, nil
}

// listErasure puts a person who has just been marked as erased into the bot's list of changes,
// under each id that they have had. The id goes with the mark if they come back.
func (s *Store) listErasure(tx *gorm.DB, botID int64, p person) error {
	sealed := make([][]byte, len(p.chatIDs))
	for i, chatID := range p.chatIDs {
		sealed[i] = s.chatKey.Seal(chatID)
	}
	err := tx.Exec(`
		UPDATE erased_chats SET sealed_chat_id = (@sealed ::bytea[])[array_position(@digests ::bytea[], digest)]
		WHERE bot_id = @bot AND digest = ANY(@digests ::bytea[])`,
		map[string]any{"bot": botID, "digests": models.Array(digestsOf(s.chatKey, p.chatIDs)), "sealed": models.Array(sealed)}).Error
	if err != nil {
		return fmt.Errorf("list an erasure among the changes: %w", err)
	}
	return nil
}

// departureTests are true for the rows, s, of erased_chats and of chat_moves that the criteria let through.
// Nothing says which topic or language such a chat had, so those hold none back.
func (c criteria) departureTests(chatKey installation.ChatKey) (erased, moved clause.Expr) {
	erased = gorm.Expr(`?::boolean`, slices.Contains(c.departures, DepartureErased))
	moved = gorm.Expr(`?::boolean`, slices.Contains(c.departures, DepartureMoved))
	if c.search == "" {
		return erased, moved
	}
	// A search for a name gives zero, which is no chat's id.
	chatID := ReadChatReference(c.search).ID
	return gorm.Expr(`? AND s.digest = (?::bytea[])[1]`, erased, models.Array(digestsOf(chatKey, []int64{chatID}))), gorm.Expr(`? AND s.old_chat_id = ?`, moved, chatID)
}
