package subscriber

import (
	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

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
	e.entries = append(e.entries, pendingEntry{kind: reach.historyKind()})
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
