package subscriber

import (
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"
)

// ChoiceKind is what a PastChoice said.
type ChoiceKind int

// The kinds.
const (
	WordLeft ChoiceKind = iota + 1
	WordReturned
	WordErased
)

// PastChoice is what a person said or asked for, and a restore lost.
type PastChoice struct {
	Kind ChoiceKind
	// Digest is that of their chat.
	Digest []byte
	// TopicKey is empty for every topic.
	TopicKey string
	At       time.Time
	// Stamp is the word's JSON among the chat's choices. An erasure has none.
	Stamp string
}

// Replay takes words, oldest first, as it would have when they were spoken.
// Once tx has committed, the erased must be handed to ForgetInImports.
func (s *Store) Replay(tx *gorm.DB, botID int64, words []PastChoice) (gone []Erasure, err error) {
	chatIDs, err := s.chatsBehind(tx, botID, words)
	if err != nil {
		return nil, err
	}
	for _, word := range words {
		switch chatID := chatIDs[string(word.Digest)]; {
		case chatID == 0:
			err = keepStrangerOut(tx, botID, word)
		case word.Kind == WordErased:
			var erasure Erasure
			erasure, err = s.EraseAsOf(tx, botID, chatID, word.At)
			gone = append(gone, erasure)
		default:
			err = s.replayConsent(tx, botID, chatID, word)
		}
		if err != nil {
			return nil, err
		}
	}
	return gone, nil
}

func (s *Store) replayConsent(tx *gorm.DB, botID, chatID int64, word PastChoice) error {
	topicID := EveryTopic
	if word.TopicKey != "" {
		// A topic that was made after the backup is gone, with all its subscriptions.
		err := tx.Raw(`SELECT id FROM topics WHERE bot_id = ? AND key = ?`, botID, word.TopicKey).Scan(&topicID).Error
		if err != nil || topicID == EveryTopic {
			return err
		}
	}
	var at stamp
	if err := json.Unmarshal([]byte(word.Stamp), &at); err != nil {
		return fmt.Errorf("read when a word was spoken: %w", err)
	}
	origin := Origin{Source: SourceSupport, Note: replayNote, At: word.At}
	return s.Edit(tx, botID, chatID, origin, func(e *Editor) error {
		e.at = at
		if word.Kind == WordReturned {
			e.Join(topicID)
		} else {
			e.leaveTopicOrAll(topicID)
		}
		return nil
	})
}

// keepStrangerOut deals with a chat that came and left after the backup. Only
// its digest is known, so it is kept out of later imports as an erased one is.
func keepStrangerOut(tx *gorm.DB, botID int64, word PastChoice) error {
	if word.Kind == WordReturned {
		return nil
	}
	return markDigestsErased(tx, botID, [][]byte{word.Digest}, word.At)
}

// chatsBehind finds the chats whose digests the words hold, by trying every chat that the bot knows.
func (s *Store) chatsBehind(tx *gorm.DB, botID int64, words []PastChoice) (map[string]int64, error) {
	chatIDs := make(map[string]int64, len(words))
	for _, word := range words {
		chatIDs[string(word.Digest)] = 0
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
