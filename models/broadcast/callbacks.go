package broadcast

import (
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// checkCallbacks refuses, as CodeInvalid, callback buttons that nobody would answer for a bot.
func checkCallbacks(tx *gorm.DB, botID int64, written content.Content) error {
	sender, err := bot.Find(tx, botID)
	if err != nil {
		return err
	}
	return written.CheckCallbacks(sender.WhyNoCallbacks())
}

// requireOwnProgram is checkCallbacks, as CodeConflict, for a saved version: the bot's mode may have changed since.
func (b Broadcast) requireOwnProgram(tx *gorm.DB, version int) error {
	written, err := b.content(tx, version)
	if err != nil {
		return err
	}
	if err = checkCallbacks(tx, b.BotID, written); models.CodeOf(err) == models.CodeInvalid {
		return models.Conflict("%s", models.MessageOf(err))
	}
	return err
}

// refuseNewUnfitCallbacks is refuseUnfitCallbacks for a move from some versions to another.
// A correction that keeps the data as it is reads no copy.
func (b Broadcast) refuseNewUnfitCallbacks(tx *gorm.DB, version int, people clause.Expr, present []int) error {
	next, err := b.template(tx, version)
	if err != nil {
		return err
	}
	for _, number := range present {
		now, err := b.template(tx, number)
		if err != nil {
			return err
		}
		if !next.CallsBackAs(now) {
			return b.refuseUnfitCallbacks(tx, next, people)
		}
	}
	return nil
}

// refuseUnfitCallbacks refuses, as CodeConflict, callback data that cannot be filled in for some of the people,
// who are a subquery as for countMissing. Each is tried as the claim would, one at a time, so memory stays flat.
func (b Broadcast) refuseUnfitCallbacks(tx *gorm.DB, t *content.Template, people clause.Expr) error {
	names, filled := t.CallbackPlaceholders()
	if !filled {
		return nil
	}
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return err
	}
	var language string
	var line int64
	found := make([]string, len(names))
	columns, targets := gorm.Expr(`s.language, 0`), []any{&language, &line}
	if slices.ContainsFunc(names, content.IsCell) {
		people, columns = b.withCells(people), gorm.Expr(`s.language, COALESCE(s.line, 0)`)
	}
	for i, name := range names {
		columns.SQL += `, COALESCE(s.kept ->> ?::text, ?, '')`
		columns.Vars, targets = append(columns.Vars, name, outbox.ValueOf(name)), append(targets, &found[i])
	}
	rows, err := tx.Raw(`SELECT ? FROM ? s`, columns, people).Rows()
	if err != nil {
		return fmt.Errorf("read the values for callback data: %w", err)
	}
	defer rows.Close()

	// Choosing a variant is slow, and the languages are few.
	values, variants := b.valuesFor(subscriber.Subscriber{}, nil, sender), map[string]string{}
	values.Stored = content.StoredValues{}
	var unfit unfitCallbacks
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("read the values for callback data: %w", err)
		}
		for i, name := range names {
			values.Stored[name] = found[i]
		}
		if variants[language] == "" {
			variants[language] = t.VariantFor(language)
		}
		unfit.add(t.CheckCallbackData(variants[language], values), line)
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("read the values for callback data: %w", err)
	}
	return unfit.refusal(names)
}

// unfitCallbacks gathers the recipients whose callback data cannot go out.
type unfitCallbacks struct {
	recipients int64
	first      error
	// lines are the first that they have in the sheet.
	lines []int64
}

func (u *unfitCallbacks) add(flaw error, line int64) {
	if flaw == nil {
		return
	}
	if u.recipients++; u.first == nil {
		u.first = flaw
	}
	if line > 0 {
		u.lines = firstLines(append(u.lines, line))
	}
}

func (u *unfitCallbacks) refusal(names []string) error {
	if u.recipients == 0 {
		return nil
	}
	if len(names) == 0 {
		return models.Conflict("%s", models.MessageOf(u.first))
	}
	problem := i18n.T("Filled in with %s, a button's callback data does not fit for %d of the recipients, and it is never cut. For one of them: %s",
		content.FormatPlaceholders(names), u.recipients, models.MessageOf(u.first))
	if len(u.lines) > 0 {
		problem = i18n.Sentences(problem, seeLines(u.lines, u.recipients))
	}
	return models.Conflict("%s", i18n.Sentences(problem, i18n.T("Change the data, or those values.")))
}
