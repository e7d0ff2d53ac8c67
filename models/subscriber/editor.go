package subscriber

import (
	"cmp"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

// Origin is where a change of a subscriber comes from.
type Origin struct {
	Source Source
	// Note goes into the history with each subscription that changes.
	Note string
	// Update is the update that asks for the change, and dates it. Otherwise At
	// does. A change with neither is made now, and follows whatever came before.
	Update *Update
	At     time.Time
}

// Editor changes one subscriber, whose row it has locked. A choice that is
// older than the one it would replace is dropped.
type Editor struct {
	tx     *gorm.DB
	origin Origin
	now    time.Time
	at     stamp
	row    row
	fresh  bool
	// erasedAt is set if the chat was erased, and had not subscribed again.
	erasedAt time.Time
	// leaving is set once the person has opted out of something.
	leaving bool
	// topics has an entry for each topic that the chat has joined or left.
	topics map[int64]bool
	events []pendingEvent
}

const maxEditRounds = 10

type pendingEvent struct {
	kind    HistoryKind
	topicID int64
}

func lockRecord(tx *gorm.DB, botID, chatID int64) (row row, err error) {
	if err := tx.Raw(`SELECT * FROM subscribers WHERE bot_id = ? AND chat_id = ? FOR UPDATE`, botID, chatID).Scan(&row).Error; err != nil {
		return row, fmt.Errorf("lock a subscriber: %w", err)
	}
	return row, nil
}

// Edit lets change alter a chat, which is added if it is new, and saves the
// result with its history. What was said before a chat's erasure is dropped,
// and change is then not called.
func (s *Store) Edit(tx *gorm.DB, botID, chatID int64, origin Origin, change func(*Editor) error) error {
	e, err := openEditor(tx, botID, chatID, origin)
	if err != nil {
		return err
	}
	if e.erasedAt, err = s.erasedAt(tx, botID, e.row.ChatID); err != nil {
		return err
	}
	was := e.row.clone()
	if !e.erasedAt.IsZero() {
		return s.editErased(e, was, change)
	}
	if err := change(e); err != nil {
		return err
	}
	return e.save(was)
}

// editErased stores nothing that the team says of an erased person, until they
// subscribe again. They may talk to the bot, but need no row to stay out.
func (s *Store) editErased(e *Editor, was row, change func(*Editor) error) error {
	if !stampAt(e.erasedAt).olderThan(e.at) {
		return e.discard()
	}
	e.row.Choices.hearLeaving(EveryTopic, stampAt(e.erasedAt))
	err := change(e)
	switch {
	case err != nil:
		return err
	case !e.staysErased():
		err = s.liftErasure(e.tx, e.row.BotID, e.row.ChatID)
	case e.leaving && e.fresh:
		// A consent must now be later than this word too.
		return cmp.Or(s.markErased(e.tx, e.row.BotID, []int64{e.row.ChatID}, e.at.time()), e.discard())
	case !e.leaving && e.origin.Update == nil:
		return e.discard()
	}
	if err != nil {
		return err
	}
	return e.save(was)
}

func (e *Editor) staysErased() bool { return !e.erasedAt.IsZero() && len(e.joinedTopics()) == 0 }

// discard takes back the row that was added only to be locked.
func (e *Editor) discard() error {
	if !e.fresh {
		return nil
	}
	if err := e.tx.Exec(`DELETE FROM subscribers WHERE id = ?`, e.row.ID).Error; err != nil {
		return fmt.Errorf("keep an erased chat out: %w", err)
	}
	return nil
}

func (e *Editor) save(was row) error {
	changed := revision{row: e.row}
	// What a chat is like when it is first met is no change.
	if !e.fresh {
		changed.Note = e.row.changesFrom(was)
	}
	if err := saveRevisions(e.tx, e.origin.Source, []revision{changed}); err != nil {
		return err
	}
	return e.saveEvents()
}

func openEditor(tx *gorm.DB, botID, chatID int64, origin Origin) (*Editor, error) {
	if !models.PossibleChatID(chatID) {
		return nil, models.Invalid("chat_id", "%d is not a Telegram chat id.", chatID)
	}
	err := BlockErasures(tx, botID)
	if err != nil {
		return nil, err
	}
	e := &Editor{tx: tx, origin: origin, topics: map[int64]bool{}}
	// It goes round again if the row is added or moved by someone else in between.
	for round := 0; ; round++ {
		if round > maxEditRounds {
			return nil, fmt.Errorf("chat %d keeps moving", chatID)
		}
		if e.row, err = lockRecord(tx, botID, chatID); err != nil {
			return nil, err
		}
		if e.row.ID != 0 {
			break
		}
		current, err := CurrentChatID(tx, botID, chatID)
		if err != nil {
			return nil, err
		}
		if current != chatID {
			chatID = current
			continue
		}
		// Telegram's word, or the journal's, is not second-guessed.
		if err := models.CheckChatID("chat_id", chatID); err != nil && origin.Update == nil && origin.At.IsZero() {
			return nil, err
		}
		added := tx.Exec(`INSERT INTO subscribers (bot_id, chat_id) VALUES (?, ?) ON CONFLICT DO NOTHING`, botID, chatID)
		if added.Error != nil {
			return nil, fmt.Errorf("add a subscriber: %w", added.Error)
		}
		e.fresh = added.RowsAffected > 0
	}
	if e.now, err = models.Now(tx); err != nil {
		return nil, err
	}
	switch {
	case origin.Update != nil:
		e.at = stampOf(*origin.Update, e.now)
	case !origin.At.IsZero():
		e.at = stampAt(origin.At)
	default:
		e.at = e.row.Choices.latest(e.now)
	}
	var rows []struct {
		TopicID int64
		Active  bool
	}
	err = tx.Raw(`SELECT topic_id, active FROM subscriptions WHERE subscriber_id = ? AND topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ?))`,
		e.row.ID, botID).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read subscriptions: %w", err)
	}
	for _, row := range rows {
		e.topics[row.TopicID] = row.Active
	}
	return e, nil
}

func (e *Editor) saveEvents() error {
	for _, event := range e.events {
		err := e.tx.Exec(`
			WITH event AS (
				INSERT INTO subscriber_events (subscriber_id, at, topic_id, kind, source, note)
				VALUES (?, ?, NULLIF(?::bigint, 0), ?, ?, ?) RETURNING *
			)
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
			SELECT topic_id, subscriber_id, kind = 'subscribed', at FROM event WHERE topic_id IS NOT NULL
			ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since`,
			e.row.ID, e.now, event.topicID, event.kind, e.origin.Source, e.origin.Note).Error
		if err != nil {
			return fmt.Errorf("record that a chat %s: %w", event.kind, err)
		}
	}
	return nil
}

// choose reports whether a choice stands, and remembers it if so.
func (e *Editor) choose(s subject) bool {
	if e.origin.Update != nil && e.row.Choices.newerThan(s, e.at) {
		return false
	}
	if !e.row.Choices.newerThan(s, e.at) {
		e.row.Choices[s] = e.at
	}
	return true
}

// Preferences are the settings that a subscriber can choose. Empty is unset.
type Preferences struct {
	Language, Timezone string
	QuietHours         bot.QuietHours
}

// Preferences returns the chat's settings, with the changes so far.
func (e *Editor) Preferences() Preferences {
	return Preferences{Language: e.row.Language, Timezone: e.row.Timezone, QuietHours: bot.QuietHours(e.row.QuietHours)}
}

// ChooseLanguage takes a code as models.ParseLanguage spells it.
func (e *Editor) ChooseLanguage(code string) {
	if e.choose(subjectLanguage) {
		e.row.Language, e.row.LanguageInferred = code, false
	}
}

// ChooseTimezone takes a name that bot.Zone knows.
func (e *Editor) ChooseTimezone(name string) {
	if e.choose(subjectTimezone) {
		e.row.Timezone = name
	}
}

// ChooseQuietHours takes what bot.ParseQuietHours returns.
func (e *Editor) ChooseQuietHours(hours bot.QuietHours) {
	if e.choose(subjectQuietHours) {
		e.row.QuietHours = string(hours)
	}
}

// SetReach records a block, or its end. It never touches the subscriptions.
func (e *Editor) SetReach(reach Reach) {
	if !e.choose(subjectReach) || e.row.Reach == reach {
		return
	}
	e.row.Reach = reach
	if reach == Reachable {
		e.row.RestoredAt = &e.now
	}
	e.events = append(e.events, pendingEvent{kind: reach.event()})
}

// Profile is what Telegram says about a chat. A group's title is its FirstName.
type Profile struct {
	Type                          ChatType
	FirstName, LastName, Username string
	// Language is that of the person's app.
	Language string
}

// Observe takes a profile from Telegram. Its language counts only where none
// was chosen or imported.
func (e *Editor) Observe(p Profile) {
	if !e.choose(subjectProfile) {
		return
	}
	e.row.ChatType = p.Type
	if p.FirstName != "" {
		e.row.FirstName, e.row.LastName = models.Storable(p.FirstName, MaxNameLength), models.Storable(p.LastName, MaxNameLength)
		e.row.Username = models.Storable(p.Username, MaxNameLength)
	}
	if code, err := models.ParseLanguage("language", p.Language); err == nil && (e.row.Language == "" || e.row.LanguageInferred) {
		e.row.Language, e.row.LanguageInferred = code, true
	}
}

// Wrote records that the chat addressed the bot, which shows that it can be reached.
func (e *Editor) Wrote() {
	e.row.WroteAt = &e.now
	e.SetReach(Reachable)
}
