package activity

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

// offer is a version that a tap names, or that may have taken its place, with the state of its broadcast.
type offer struct {
	Version                          content.Version `gorm:"embedded"`
	Closing                          Closing         `gorm:"embedded"`
	SendingVersion, CorrectedVersion int
}

type offers []offer

// offersLater finds nothing of another bot's broadcast.
func offersLater(tx *gorm.DB, botID int64, tapped []content.AnswerData) models.Later[[]offer] {
	var broadcastIDs, numbers []int64
	for _, data := range tapped {
		broadcastIDs, numbers = append(broadcastIDs, data.BroadcastID), append(numbers, int64(data.Version))
	}
	return models.ReadLater[offer](tx, "read the answers on offer", `
		SELECT v.*, b.recalled, b.answers_closed_at, b.answers_reopened_at, b.sending_version, b.corrected_version
		FROM broadcasts b JOIN content_versions v ON v.broadcast_id = b.id
			AND v.number = ANY(?::bigint[] || ARRAY[b.sending_version, b.corrected_version]::bigint[])
		WHERE b.id = ANY(?::bigint[]) AND b.bot_id = ?`, models.Array(numbers), models.Array(broadcastIDs), botID)
}

func (all offers) find(broadcastID int64, number int) (offer, bool) {
	if i := slices.IndexFunc(all, func(o offer) bool { return o.Version.BroadcastID == broadcastID && o.Version.Number == number }); i >= 0 {
		return all[i], true
	}
	return offer{}, false
}

// judge says whether a tap in a chat, which has had these ids, counts, and as which answer.
func (all offers) judge(data content.AnswerData, chatIDs []int64, now time.Time) (content.Answer, Verdict) {
	shown, found := all.find(data.BroadcastID, int(data.Version))
	if !found || !slices.ContainsFunc(chatIDs, func(id int64) bool { return data.SignedFor(shown.Version.AnswerSecret, id) }) {
		return content.Answer{}, Stale
	}
	if data.Preview {
		return content.Answer{}, OnPreview
	}
	answer, found := shown.Version.Content.AnswerAt(data.Place)
	inForce := shown
	// A correction holds also for a chat that its edit has not reached. But nobody joins a topic that their button did not stand for.
	if corrected, ok := all.find(data.BroadcastID, shown.CorrectedVersion); found && ok && corrected.Version.Number > shown.Version.Number {
		topic := answer.Topic
		if answer, found = content.AnswerAmong(corrected.Version.Content.Answers(), answer.Key); answer.Topic != topic {
			answer.Topic = ""
		}
		inForce = corrected
	}
	// A broadcast has one closing time: the latest that was confirmed.
	if sending, ok := all.find(data.BroadcastID, shown.SendingVersion); ok && len(sending.Version.Content.Answers()) > 0 {
		inForce = sending
	}
	switch {
	case !found:
		return answer, Stale
	case shown.Closing.closed(inForce.Version.Content.AnswersCloseAt, now):
		return answer, Closed
	}
	return answer, Counted
}
