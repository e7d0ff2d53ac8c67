package broadcast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// missingGroup counts the recipients of one version and language who lack the same values.
type missingGroup struct {
	// Version is what they hold, or would be sent as things stand; zero is none.
	Version  int
	Language string
	// Names are the placeholders that they have no value for, separated by spaces.
	Names string
	N     int64
	// Lines are the first that they have in the sheet, if a cell was looked for.
	Lines []int64 `gorm:"serializer:json"`
}

// values has a dummy value for each placeholder of t that the group does not lack.
func (g missingGroup) values(t *content.Template) content.Values {
	kept, lacking := content.StoredValues{}, strings.Fields(g.Names)
	for _, name := range t.Shows(g.Language) {
		if !slices.Contains(lacking, name) {
			kept[name] = name
		}
	}
	return content.Values{Stored: kept}
}

// countMissing groups the people who lack any of the names. They are a subquery
// of subscribers' columns, with a version and the values that their copy has kept.
func (b Broadcast) countMissing(tx *gorm.DB, people clause.Expr, names []string) ([]missingGroup, error) {
	if names = slices.DeleteFunc(names, b.neverEmpty); len(names) == 0 {
		return nil, nil
	}
	lacking := clause.Expr{SQL: strings.Join(slices.Repeat([]string{`CASE WHEN s.kept ->> ?::text <> '' OR ? THEN NULL ELSE ?::text END`}, len(names)), ", ")}
	hasEmptyCell := gorm.Expr(`false`)
	for _, name := range names {
		has := outbox.HasValue(name)
		if content.IsCell(name) {
			// A blank cell is stored as empty, and a row without one is not read.
			has = gorm.Expr(`? IS DISTINCT FROM ''`, outbox.ValueOf(name))
			hasEmptyCell = gorm.Expr(`? OR ? = ''`, hasEmptyCell, outbox.ValueOf(name))
		}
		lacking.Vars = append(lacking.Vars, name, has, name)
	}
	lines := `NULL`
	if slices.ContainsFunc(names, content.IsCell) {
		people, lines = b.withCellsIf(people, hasEmptyCell), fmt.Sprintf(`to_jsonb((array_agg(s.line ORDER BY s.line) FILTER (WHERE s.line > 0))[1:%d])`, namedLines)
	}
	var groups []missingGroup
	err := tx.Raw(`
		SELECT s.version, s.language, array_to_string(ARRAY[?], ' ') AS names, count(*) AS n, `+lines+` AS lines FROM ? s
		WHERE COALESCE(?) IS NOT NULL GROUP BY 1, 2, 3`, lacking, people, lacking).Scan(&groups).Error
	if err != nil {
		return nil, fmt.Errorf("count the recipients who lack a value: %w", err)
	}
	return groups, nil
}

// wholeAudience is the subquery for countMissing while the audience is not enqueued.
func (b Broadcast) wholeAudience(tx *gorm.DB, version int) (clause.Expr, error) {
	recipients, err := audience.Recipients(tx, b.BotID, b.Audience)
	return gorm.Expr(`(SELECT *, ?::integer AS version, NULL::jsonb AS kept FROM ? r)`, version, recipients), err
}

// unsent is the subquery for countMissing of those whose copy is yet to go.
func (b Broadcast) unsent(tx *gorm.DB) (clause.Expr, error) {
	if b.LaunchedAt == nil || b.CopyCursor != nil {
		return b.wholeAudience(tx, b.SendingVersion)
	}
	return gorm.Expr(`(
		SELECT ?::integer AS version, CASE WHEN d.may_have_arrived THEN d.placeholder_values END AS kept,
		       s.chat_id, s.language, `+outbox.RecipientColumns+`
		?)`, b.SendingVersion, outbox.CopiesStillDue(b.ID, b.TopicID, *b.LaunchedAt)), nil
}

// toCorrect is the subquery for countMissing of those whose copy a correction to a version would edit.
func (b Broadcast) toCorrect(version int) clause.Expr {
	return gorm.Expr(`(
		SELECT d.version, s.chat_id, d.language, `+outbox.RecipientColumns+`, ? AS kept
		FROM deliveries d JOIN subscribers s ON s.bot_id = d.bot_id AND s.chat_id = d.chat_id
		WHERE d.kind = 'copy' AND d.broadcast_id = ? AND d.status IN ('sent', 'sending') AND d.version < ?)`, gorm.Expr(outbox.StoredValuesSQL), b.ID, version)
}

func (b Broadcast) template(tx *gorm.DB, version int) (*content.Template, error) {
	written, err := b.content(tx, version)
	if err != nil {
		return nil, err
	}
	return content.Compile(written)
}

// Gap is the recipients who cannot be sent a version, for want of a value.
type Gap struct {
	Recipients int64 `json:"recipients"`
	// Placeholders has the names of those that some of them lack, such as "attr.plan".
	Placeholders []string `json:"placeholders"`
	// Lines are the first of the sheet's rows in which a cell is missing.
	Lines []int64 `json:"lines,omitempty"`
}

func gapIn(t *content.Template, groups []missingGroup) Gap {
	gap := Gap{Placeholders: []string{}}
	for _, g := range groups {
		if names := t.Gaps(g.Language, g.values(t)); len(names) > 0 {
			gap.Recipients, gap.Placeholders = gap.Recipients+g.N, append(gap.Placeholders, names...)
			if slices.ContainsFunc(names, content.IsCell) {
				gap.Lines = firstLines(append(gap.Lines, g.Lines...))
			}
		}
	}
	gap.Placeholders = sortedSet(gap.Placeholders)
	return gap
}

// checkedCopies says which copies were checked for a gap.
type checkedCopies int

const (
	allCopies checkedCopies = iota
	unsentCopies
	sentCopies
)

// refusal is CodeConflict unless nobody is in the gap.
func (g Gap) refusal(checked checkedCopies) error {
	if g.Recipients == 0 {
		return nil
	}
	names := content.FormatPlaceholders(g.Placeholders)
	var problem i18n.Text
	otherwise := i18n.T("Or give those subscribers a value.")
	switch checked {
	case allCopies:
		problem = i18n.T("A value for %s is missing for %d of the recipients, whose message would have a gap.", names, g.Recipients)
		otherwise = i18n.T("Or leave them out, with a rule that keeps only the chats that have it.")
	case unsentCopies:
		problem = i18n.T("A value for %s is missing for %d of the unsent copies, whose message would have a gap.", names, g.Recipients)
	case sentCopies:
		problem = i18n.T("A value for %s is missing for %d of the sent copies, whose message would have a gap.", names, g.Recipients)
	}
	if len(g.Lines) > 0 {
		problem, otherwise = i18n.Sentences(problem, seeLines(g.Lines, g.Recipients)), i18n.Text{}
		if checked == allCopies {
			otherwise = i18n.T("Or fill in or delete those rows, and attach the file again.")
		}
	}
	fallback := i18n.T("Give it a fallback, as in {{%[1]s|some words}}, or {{%[1]s|}} to show nothing among other words.", g.Placeholders[0])
	return models.Conflict("%s", i18n.Sentences(problem, fallback, otherwise))
}

// coverage is how well the audience's values fill the newest version.
type coverage struct {
	gap Gap
	// fallingBack counts, for each placeholder of an attribute or a cell, those who get its fallback.
	fallingBack map[string]int64
	// unfit are the refusals of a sheet that is missing, lacks a column or has a misfit.
	unfit []error
	// unfitCallbacks is the refusal of callback data that cannot be filled in for everyone.
	unfitCallbacks error
}

// sheetRefusals are those of a launch that are about the sheet.
func (c coverage) sheetRefusals() []error {
	if len(c.gap.Lines) == 0 {
		return c.unfit
	}
	return append(slices.Clone(c.unfit), c.gap.refusal(allCopies))
}

// teamsOwn reports whether a placeholder's values come from the team, and not from Telegram.
func teamsOwn(placeholder string) bool {
	return strings.HasPrefix(placeholder, models.AttributePrefix) || content.IsCell(placeholder)
}

func (b Broadcast) coverage(tx *gorm.DB) (coverage, error) {
	if b.Version == 0 {
		return coverage{gap: gapIn(nil, nil)}, nil
	}
	newest, err := b.template(tx, b.Version)
	if err != nil {
		return coverage{}, err
	}
	people, err := b.wholeAudience(tx, 0)
	if err != nil {
		return coverage{}, err
	}
	// A name with a fallback is neither a gap nor worth a warning, so it costs no count.
	needed := newest.Needs()
	groups, err := b.countMissing(tx, people, slices.DeleteFunc(newest.Personal(), func(name string) bool {
		return !teamsOwn(name) && !slices.Contains(needed, name)
	}))
	if err != nil {
		return coverage{}, err
	}
	c := coverage{gap: gapIn(newest, groups), fallingBack: map[string]int64{}}
	for _, err := range []error{cmp.Or(b.requireSheet(), b.requireColumns(newest)), b.refuseMisfits(tx, newest, nil, people)} {
		if models.CodeOf(err) == models.CodeConflict {
			c.unfit = append(c.unfit, err)
		} else if err != nil {
			return coverage{}, err
		}
	}
	if c.unfitCallbacks = b.refuseUnfitCallbacks(tx, newest, people); c.unfitCallbacks != nil && models.CodeOf(c.unfitCallbacks) == "" {
		return coverage{}, c.unfitCallbacks
	}
	for _, g := range groups {
		for name := range strings.FieldsSeq(g.Names) {
			if teamsOwn(name) && slices.Contains(newest.Shows(g.Language), name) && !slices.Contains(c.gap.Placeholders, name) {
				c.fallingBack[name] += g.N
			}
		}
	}
	return c, nil
}
