package broadcast

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

// lack is the recipients who are alike in what they lack.
type lack struct {
	// Version is what they hold, or would be sent as things stand; zero is none.
	Version  int
	Language string
	// Names are the placeholders that they have no value for, parted by spaces.
	Names string
	N     int64
}

// values has something for each placeholder of t but those that are lacking.
func (l lack) values(t *content.Template) content.Values {
	kept, lacking := content.StoredValues{}, strings.Fields(l.Names)
	for _, name := range t.Shows(l.Language) {
		if !slices.Contains(lacking, name) {
			kept[name] = name
		}
	}
	return content.Values{Kept: kept}
}

// countLacks groups the people who lack any of the names. They are a subquery
// of subscribers' columns, with a version and the values that their copy has kept.
func countLacks(tx *gorm.DB, people clause.Expr, names []string) ([]lack, error) {
	if len(names) == 0 {
		return nil, nil
	}
	lacking := clause.Expr{SQL: strings.Join(slices.Repeat([]string{`CASE WHEN s.kept ->> ?::text <> '' OR ? THEN NULL ELSE ?::text END`}, len(names)), ", ")}
	for _, name := range names {
		lacking.Vars = append(lacking.Vars, name, outbox.HasValue(name), name)
	}
	var lacks []lack
	err := tx.Raw(`SELECT s.version, s.language, array_to_string(ARRAY[?], ' ') AS names, count(*) AS n FROM ? s GROUP BY 1, 2, 3`,
		lacking, people).Scan(&lacks).Error
	if err != nil {
		return nil, fmt.Errorf("count the recipients who lack a value: %w", err)
	}
	return slices.DeleteFunc(lacks, func(l lack) bool { return l.Names == "" }), nil
}

// wholeAudience is the people of countLacks before each has a copy.
func (b Broadcast) wholeAudience(tx *gorm.DB, version int) (clause.Expr, error) {
	recipients, err := audience.Recipients(tx, b.BotID, b.Audience)
	return gorm.Expr(`(SELECT *, ?::integer AS version, NULL::jsonb AS kept FROM ? r)`, version, recipients), err
}

// unsent is the people of countLacks whose copy is yet to go.
func (b Broadcast) unsent(tx *gorm.DB) (clause.Expr, error) {
	if b.LaunchedAt == nil || b.CopyCursor != nil {
		return b.wholeAudience(tx, b.SendingVersion)
	}
	return gorm.Expr(`(
		SELECT ?::integer AS version, CASE WHEN d.may_have_arrived THEN d.placeholder_values END AS kept,
		       s.language, `+outbox.RecipientColumns+`
		?)`, b.SendingVersion, outbox.CopiesStillDue(b.ID, b.TopicID, *b.LaunchedAt)), nil
}

// holders is the people of countLacks whom a correction to a version would reach.
func (b Broadcast) holders(version int) clause.Expr {
	return gorm.Expr(`(
		SELECT d.version, d.language, `+outbox.RecipientColumns+`, ? AS kept
		FROM deliveries d JOIN subscribers s ON s.bot_id = d.bot_id AND s.chat_id = d.chat_id
		WHERE d.kind = 'copy' AND d.broadcast_id = ? AND d.status IN ('sent', 'sending') AND d.version < ?)`, gorm.Expr(outbox.KeptValues), b.ID, version)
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
}

func gapIn(t *content.Template, lacks []lack) Gap {
	gap := Gap{Placeholders: []string{}}
	for _, l := range lacks {
		if names := t.Gaps(l.Language, l.values(t)); len(names) > 0 {
			gap.Recipients, gap.Placeholders = gap.Recipients+l.N, append(gap.Placeholders, names...)
		}
	}
	slices.Sort(gap.Placeholders)
	gap.Placeholders = slices.Compact(gap.Placeholders)
	return gap
}

// refusal is CodeConflict unless nobody is in the gap. otherwise is a second way out.
func (g Gap) refusal(whom, otherwise string) error {
	if g.Recipients == 0 {
		return nil
	}
	return models.Conflict("A value for %s is missing for %d of %s, whose message would have a gap. "+
		"Give it a fallback, as in {{%s|some words}}, or {{%[4]s|}} to show nothing among other words. Or %s.",
		content.Spell(g.Placeholders), g.Recipients, whom, g.Placeholders[0], otherwise)
}

// coverage is how well the audience's values fill the newest version.
type coverage struct {
	gap Gap
	// fallingBack counts, for each attribute's placeholder, those who get its fallback.
	fallingBack map[string]int64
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
	lacks, err := countLacks(tx, people, slices.DeleteFunc(newest.Personal(), func(name string) bool {
		return !strings.HasPrefix(name, models.AttributePrefix) && !slices.Contains(needed, name)
	}))
	c := coverage{gap: gapIn(newest, lacks), fallingBack: map[string]int64{}}
	for _, l := range lacks {
		for name := range strings.FieldsSeq(l.Names) {
			if strings.HasPrefix(name, models.AttributePrefix) && slices.Contains(newest.Shows(l.Language), name) && !slices.Contains(c.gap.Placeholders, name) {
				c.fallingBack[name] += l.N
			}
		}
	}
	return c, err
}

// requireValues refuses, as CodeConflict, to move the unsent copies to a version that some would have a gap in.
func (b Broadcast) requireValues(tx *gorm.DB, version int) error {
	if b.Status == outbox.BroadcastCancelled {
		return nil
	}
	people, err := b.unsent(tx)
	if err != nil {
		return err
	}
	return b.refuseNewGaps(tx, version, people, []int{b.SendingVersion}, "the unsent copies")
}

// requireValuesToEdit is requireValues for the copies that a correction would edit.
func (b Broadcast) requireValuesToEdit(tx *gorm.DB, version int) error {
	return b.refuseNewGaps(tx, version, b.holders(version), b.versionsOut(version), "the sent copies")
}

// refuseNewGaps overlooks what the version that people have now needs as well. A
// sent copy has kept that, and an unsent one would be closed for it in any case;
// neither must stand in the way of mending a typo.
func (b Broadcast) refuseNewGaps(tx *gorm.DB, version int, people clause.Expr, present []int, whom string) error {
	next, err := b.template(tx, version)
	if err != nil {
		return err
	}
	templates, asksMore := map[int]*content.Template{}, false
	for _, number := range present {
		if templates[number], err = b.template(tx, number); err != nil {
			return err
		}
		asksMore = asksMore || next.NeedsMoreThan(templates[number])
	}
	// The caller holds the lane, so the usual correction must not read every copy.
	if !asksMore {
		return nil
	}
	lacks, err := countLacks(tx, people, next.Needs())
	if err != nil {
		return err
	}
	lacks = slices.DeleteFunc(lacks, func(l lack) bool {
		now, known := templates[l.Version]
		return known && !slices.ContainsFunc(next.Gaps(l.Language, l.values(next)), func(name string) bool {
			return !slices.Contains(now.Gaps(l.Language, l.values(now)), name)
		})
	})
	return gapIn(next, lacks).refusal(whom, "give those subscribers a value")
}
