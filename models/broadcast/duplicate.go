package broadcast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
)

// Destination says where a duplicate goes. Its zero value is the original's own bot and topic.
type Destination struct {
	BotID int64 `json:"bot_id"`
	// Topic is a key. Empty means the original's.
	Topic string `json:"topic"`
	// LeaveOutReceived excludes the chats that got the original, may have, or still wait for it.
	LeaveOutReceived bool `json:"leave_out_received"`
}

// Duplicate makes a draft with the plan of another broadcast, and the version
// that was confirmed; of a draft, the newest. Its times and its sheet belong to the original, and are left out.
// A topic or a rule that the destination cannot have is CodeInvalid, and is never dropped. So is a
// callback button or an answer's topic for another bot. On its own bot it blocks only the launch, so that it can be mended.
func (s *Store) Duplicate(ctx context.Context, actor account.Actor, key Key, id int64, to Destination) (Broadcast, error) {
	tx := s.db.With(ctx)
	original, err := findAs(tx, actor, account.DraftBroadcasts, id)
	if err != nil {
		return Broadcast{}, err
	}
	to.BotID, to.Topic = cmp.Or(to.BotID, original.BotID), strings.TrimSpace(to.Topic)
	if err := actor.RequireOnBot(account.DraftBroadcasts, to.BotID); err != nil {
		return Broadcast{}, err
	}
	draft := NewDraft{BotID: to.BotID, Plan: original.planFor(to), awaitsSheet: original.Sheet != nil || original.AwaitsSheet}
	if version := original.CurrentVersion(); version > 0 {
		written, err := original.content(tx, version)
		if err != nil {
			return Broadcast{}, err
		}
		written.AnswersCloseAt = time.Time{}
		draft.Content, draft.duplicated, draft.ofOtherBot = &written, true, to.BotID != original.BotID
	}

	asked := request{subject: digestOf(fmt.Appendf(nil, "duplicate %d", id)), acrossBots: true}
	if to != (Destination{BotID: original.BotID}) {
		asked.detail = digestOf(fmt.Appendf(nil, "%d %q %t", to.BotID, to.Topic, to.LeaveOutReceived))
	}
	made, err := s.createOnce(ctx, actor, key, asked, draft)
	return made, rewordForDuplicate(tx, draft, err)
}

// rewordForDuplicate names the new draft's bot in a refusal, where "this bot" would read as the original's.
func rewordForDuplicate(tx *gorm.DB, draft NewDraft, err error) error {
	refusal, refused := errors.AsType[*models.Error](err)
	disconnected := errors.Is(err, bot.ErrDisconnected)
	if !refused || !disconnected && !strings.HasPrefix(refusal.Field, "audience.") {
		return err
	}
	sender, err := bot.Find(tx, draft.BotID)
	switch {
	case err != nil:
		return err
	case disconnected:
		return models.Conflict("%s is disconnected, so it sends nothing. An admin can connect it again with its token.", sender.Handle())
	case refusal.Field == "audience.topic":
		return models.Invalid("topic", "%s has no topic %.80q. Choose one of its own.", sender.Handle(), draft.Plan.Audience.Topic)
	}
	return models.Invalid(refusal.Field, "A rule of the audience does not work for %s, and leaving it off would change who gets the message. %s", sender.Handle(), refusal.Message)
}

func (b Broadcast) planFor(to Destination) Plan {
	plan := b.Plan()
	plan.Name = models.Storable("Copy of "+plan.Name, maxNameLength)
	// Paying, and the risk of sending twice, must be chosen anew for each broadcast.
	plan.SendAt, plan.ExpiresAt, plan.Paid, plan.StarsCap, plan.Strict = "", nil, false, 0, true
	plan.Audience.Topic = cmp.Or(to.Topic, plan.Audience.Topic)
	if to.LeaveOutReceived {
		plan.Audience.Exclude = append(slices.Clone(plan.Audience.Exclude), audience.Rule{Kind: audience.RuleReceived, BroadcastID: b.ID})
	}
	return plan
}

// KnowsRecipients reports whether a rule can ask who received the broadcast.
func (b Broadcast) KnowsRecipients() bool { return b.LaunchedAt != nil && !b.Pruned }
