package subscriber

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// ChoiceKind is what a PastChoice said.
type ChoiceKind int

// The kinds.
const (
	ChoiceLeft ChoiceKind = iota + 1
	ChoiceReturned
	ChoiceErased
)

// PastChoice is what a person said or asked for, and a restore lost.
type PastChoice struct {
	Kind ChoiceKind
	// Digest is that of their chat.
	Digest []byte
	// TopicKey is empty for every topic.
	TopicKey string
	At       time.Time
	// Stamp is the choice's JSON among the chat's choices. That of an erasure has no time, and may be empty.
	Stamp string
}

func (c PastChoice) stamp() (at stamp, err error) {
	if err := json.Unmarshal([]byte(cmp.Or(c.Stamp, "{}")), &at); err != nil {
		return at, fmt.Errorf("read when a choice was made: %w", err)
	}
	return at, nil
}

// Replay takes choices, oldest first, as it would have when they were made.
// Once tx has committed, the erased must be handed to ForgetInImports.
func (s *Store) Replay(tx *gorm.DB, botID int64, past []PastChoice) (erasures []Erasure, err error) {
	chatIDs, err := s.chatsByDigest(tx, botID, past)
	if err != nil {
		return nil, err
	}
	for _, choice := range past {
		at, err := choice.stamp()
		if err != nil {
			return nil, err
		}
		switch chatID := chatIDs[string(choice.Digest)]; {
		case chatID == 0:
			err = keepStrangerOut(tx, botID, choice, at)
		case choice.Kind == ChoiceErased:
			var erasure Erasure
			erasure, err = s.eraseAsOf(tx, botID, chatID, erasureMark{At: choice.At, LastUpdateID: at.After})
			erasures = append(erasures, erasure)
		default:
			err = s.replayConsent(tx, botID, chatID, choice, at)
		}
		if err != nil {
			return nil, err
		}
	}
	return erasures, nil
}

func (s *Store) replayConsent(tx *gorm.DB, botID, chatID int64, choice PastChoice, at stamp) error {
	topicID := EveryTopic
	if choice.TopicKey != "" {
		id, found, err := models.ReadOne[int64](tx.Table("topics").Select("id").Where("bot_id = ? AND key = ?", botID, choice.TopicKey))
		if err != nil || !found {
			// A topic that was made after the backup is gone, with all its subscriptions.
			return err
		}
		topicID = id
	}
	origin := Origin{Source: SourceSupport, Note: replayNote, At: choice.At}
	return s.Edit(tx, botID, chatID, origin, func(e *Editor) error {
		e.at = at
		if choice.Kind == ChoiceReturned {
			e.joinAgain(topicID, at)
		} else {
			e.leaveTopicOrAll(topicID)
		}
		return nil
	})
}

// keepStrangerOut deals with a chat that came and left after the backup. Only
// its digest is known, so it is kept out of later imports as an erased one is.
func keepStrangerOut(tx *gorm.DB, botID int64, choice PastChoice, at stamp) error {
	if choice.Kind == ChoiceReturned {
		return nil
	}
	mark := erasureMark{At: choice.At, LastUpdateID: max(at.UpdateID, at.After)}
	return markErased(tx, botID, [][]byte{choice.Digest}, mark)
}

// chatsByDigest finds the chats whose digests the choices hold, by trying every chat that the bot knows.
func (s *Store) chatsByDigest(tx *gorm.DB, botID int64, past []PastChoice) (map[string]int64, error) {
	chatIDs := make(map[string]int64, len(past))
	for _, choice := range past {
		chatIDs[string(choice.Digest)] = 0
	}
	var known []int64
	err := tx.Raw(`
		SELECT chat_id FROM subscribers WHERE bot_id = ?
		UNION ALL SELECT old_chat_id FROM chat_moves WHERE bot_id = ?
		UNION ALL SELECT chat_id FROM test_accounts WHERE bot_id = ?
		UNION ALL SELECT DISTINCT chat_id FROM deliveries WHERE kind <> 'copy' AND bot_id = ?`, botID, botID, botID, botID).Scan(&known).Error
	if err != nil {
		return nil, fmt.Errorf("list the chats of bot %d: %w", botID, err)
	}
	for _, chatID := range known {
		digest := string(s.chatKey.Digest(chatID))
		if _, wanted := chatIDs[digest]; wanted {
			chatIDs[digest] = chatID
		}
	}
	return chatIDs, nil
}
