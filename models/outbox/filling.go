package outbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/subscriber"
)

// filling is the version, the language and the values that one row goes out with.
type filling struct {
	version  int
	language string
	values   content.Values
	// refusal is set if the row must not go out, and detail then names the placeholders.
	refusal Reason
	detail  string
}

func (f filling) refused(reason Reason, placeholders []string) filling {
	f.refusal, f.detail = reason, models.Storable(content.FormatPlaceholders(placeholders), maxDetail)
	return f
}

// fill chooses what a row goes out with. Whatever may have reached the chat
// before is kept, so that no edit and no second try shows another promo code.
func (c *composer) fill(l *lane.Lane, q *queue, row *candidate) (filling, error) {
	f := filling{version: row.Version, language: row.Language}
	if !row.Kind.traits().rendered {
		return f, nil
	}
	if r := q.run; r != nil {
		c.runs[r.ID], f.version = r, r.SendingVersion
		if !row.sentBefore() {
			f.language = row.SubscriberLanguage
		}
	}
	r, err := c.run(row.BroadcastID)
	if err != nil {
		return f, err
	}
	version, err := c.compiled(versionKey{r.ID, f.version})
	if err != nil || version.template == nil {
		return f, err
	}
	f.values = row.Values(r.ID, r.Schedule.NoticeDate(r.LaunchedAt, l.Timezone))
	f.values.UnsubscribeURL, f.values.UnsubscribeData = wayToLeave(l.Username, row.ChatID, r.TopicID)

	var lost []string
	if f.values.Stored, lost, err = c.kept(r, row); err != nil {
		return f, err
	}
	if len(lost) > 0 && row.Kind == KindEdit {
		shown := version.template.Shows(f.language)
		if needed := slices.DeleteFunc(slices.Clone(lost), func(name string) bool { return !slices.Contains(shown, name) }); len(needed) > 0 {
			return f.refused(ReasonValueNotKept, needed), nil
		}
	}
	f.values.Stored = version.template.ValuesToStore(f.language, f.values)
	if gaps := version.template.Gaps(f.language, f.values); len(gaps) > 0 && !row.Kind.traits().allowsGaps {
		return f.refused(ReasonMissingValue, gaps), nil
	}
	if version.template.CheckCallbackData(f.language, f.values) != nil {
		names, _ := version.template.CallbackPlaceholders()
		return f.refused(ReasonUnfitValue, names), nil //nolint:nilerr // That is the refusal of one row, and the claim goes on.
	}
	if row.Kind == KindPreview {
		return f.withBorrowedRow(version.template), nil
	}
	if misfit, found := version.template.Misfit(f.language, f.values); found {
		return f.refused(ReasonUnfitValue, []string{content.RowPrefix + misfit.Column}), nil
	}
	return f, nil
}

// sentBefore reports whether the row is a copy that the chat may hold already.
func (row *candidate) sentBefore() bool {
	return row.Kind == KindCopy && row.MayHaveArrived && row.Version > 0
}

// kept returns the values that the row's chat may have been shown, and names
// those that it was shown but that are not known.
func (c *composer) kept(r *run, row *candidate) (kept content.StoredValues, lost []string, err error) {
	copyID, version := row.ID, row.Version
	switch {
	case row.sentBefore():
		kept = row.PlaceholderValues
	case row.Kind == KindEdit:
		target, err := c.target(row)
		if err != nil {
			return nil, nil, err
		}
		copyID, version, kept = row.CopyID, target.Version, target.Kept
	default:
		return nil, nil, nil
	}
	sent, err := c.compiled(versionKey{r.ID, version})
	if err != nil || sent.template == nil {
		return kept, nil, err
	}
	unkept := slices.DeleteFunc(sent.template.Shows(row.Language), func(name string) bool {
		_, ok := kept[name]
		return ok || !strings.HasPrefix(name, models.AttributePrefix)
	})
	if len(unkept) == 0 {
		return kept, nil, nil
	}
	return c.fromHistory(r, copyID, kept, unkept)
}

// A change of attributes is dated before it commits, and a claim before it
// reads, so one this near to a claim may have fallen on either side of it.
const (
	changeCommitsWithin = time.Minute
	claimReadsWithin    = 5 * time.Second
)

// fromHistory serves the copies of Sluice 0.1, which kept no values. It adds to
// kept the attributes that the subscriber had when the copy was claimed.
func (c *composer) fromHistory(r *run, copyID int64, kept content.StoredValues, unkept []string) (content.StoredValues, []string, error) {
	var sent struct {
		ChatID               int64
		ClaimedAt, ChangedAt time.Time
	}
	if err := c.tx.Raw(`SELECT chat_id, claimed_at, changed_at FROM deliveries WHERE id = ?`, copyID).Scan(&sent).Error; err != nil {
		return nil, nil, fmt.Errorf("read copy %d: %w", copyID, err)
	}
	from := times.Later(r.LaunchedAt, sent.ClaimedAt.Add(-changeCommitsWithin))
	until := times.Sooner(sent.ClaimedAt.Add(claimReadsWithin), sent.ChangedAt)
	states, err := subscriber.AttributesBetween(c.tx, r.BotID, sent.ChatID, from, until)
	if err != nil {
		return nil, nil, err
	}
	found := content.StoredValues{}
	maps.Copy(found, kept)
	var lost []string
	for _, name := range unkept {
		attribute := strings.TrimPrefix(name, models.AttributePrefix)
		if len(states) == 0 || slices.ContainsFunc(states, func(a subscriber.Attributes) bool { return a[attribute] != states[0][attribute] }) {
			lost = append(lost, name)
		} else if found[name] = states[0][attribute]; models.Blank(found[name]) {
			found[name] = ""
		}
	}
	return found, lost, nil
}
