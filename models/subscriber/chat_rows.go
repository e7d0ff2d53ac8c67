package subscriber

import (
	"fmt"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// person is a chat as some bots know it.
type person struct {
	// chatIDs has the id that was asked for, and those that the group had before or since.
	chatIDs []int64
	// usernames are in lower case.
	usernames []string
}

func findPerson(tx *gorm.DB, botIDs []int64, chatID int64) (p person, err error) {
	if err := requirePossible(chatID); err != nil {
		return p, err
	}
	err = tx.Raw(`
		WITH RECURSIVE ids (id) AS (
			SELECT ?::bigint
			UNION
			SELECT unnest(ARRAY[old_chat_id, new_chat_id]) FROM ids
			JOIN chat_moves ON bot_id = ANY(?::bigint[]) AND id IN (old_chat_id, new_chat_id)
		)
		SELECT id FROM ids`, chatID, models.Array(botIDs)).Scan(&p.chatIDs).Error
	if err == nil {
		err = tx.Raw(`SELECT DISTINCT lower(username) FROM subscribers WHERE bot_id = ANY(?::bigint[]) AND chat_id = ANY(?::bigint[]) AND username <> ''`,
			models.Array(botIDs), models.Array(p.chatIDs)).Scan(&p.usernames).Error
	}
	if err != nil {
		return p, fmt.Errorf("find a person: %w", err)
	}
	return p, nil
}

// chatRows gives a value to each name in the SQL of chatTables.
type chatRows map[string]any

// rowsOf finds what one bot holds of a person. lock is empty, or a locking clause.
func (s *Store) rowsOf(tx *gorm.DB, botID int64, p person, lock string) (chatRows, error) {
	rows := chatRows{"bot": botID, "chats": models.Array(p.chatIDs), "usernames": models.Array(p.usernames), "mention": p.mention()}
	var subscriberIDs []int64
	if err := tx.Raw(`SELECT id FROM subscribers WHERE `+ofChat+` ORDER BY id `+lock, rows.names()).Scan(&subscriberIDs).Error; err != nil {
		return nil, fmt.Errorf("find a person's subscriber: %w", err)
	}
	var deliveries []struct {
		ID  int64
		Key string
	}
	// Copies and other deliveries have an index each. They are locked together, by id, as a settle does.
	err := tx.Raw(`
		SELECT id, key FROM deliveries WHERE id = ANY(ARRAY(
			SELECT id FROM deliveries WHERE kind = 'copy' AND chat_id = ANY(@chats ::bigint[])
				AND broadcast_id = ANY(ARRAY(SELECT id FROM broadcasts WHERE bot_id = @bot))
			UNION ALL
			SELECT id FROM deliveries WHERE kind <> 'copy' AND `+ofChat+`
		)) ORDER BY id `+lock, rows.names()).Scan(&deliveries).Error
	if err != nil {
		return nil, fmt.Errorf("find a person's deliveries: %w", err)
	}
	ids, keys := make([]int64, len(deliveries)), make([]string, len(deliveries))
	for i, delivery := range deliveries {
		ids[i], keys[i] = delivery.ID, ErasedKey(s.chatKey, delivery.Key)
	}
	rows["subscribers"], rows["deliveries"], rows["erased_keys"] = models.Array(subscriberIDs), models.Array(ids), models.Array(keys)
	return rows, nil
}

// names has the very type that GORM takes for named values.
func (r chatRows) names() map[string]any { return r }

// mention is a pattern for the person's id in Telegram's JSON.
func (p person) mention() string {
	ids := make([]string, len(p.chatIDs))
	for i, id := range p.chatIDs {
		ids[i] = strconv.FormatInt(id, 10)
	}
	return `"(\w+_)?id"\s*:\s*(` + strings.Join(ids, "|") + `)\M`
}
