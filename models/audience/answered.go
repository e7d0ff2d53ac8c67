package audience

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/i18n"
)

// answeredRule refuses a key that no button had. A misspelt exclusion would leave nobody out.
func (v resolver) answeredRule(r Rule) (_ Rule, err error) {
	if r.Values, err = v.values(r); err != nil {
		return r, err
	}
	offered, err := v.answerOptions(r)
	if err != nil {
		return r, err
	}
	if len(offered) == 0 {
		return r, models.Invalid(v.field, "Broadcast %d has no answer buttons.", r.BroadcastID)
	}
	for _, key := range r.Values {
		if !slices.ContainsFunc(offered, func(a ValueOption) bool { return a.Value == key }) {
			keys := i18n.Each(offered, func(a ValueOption) i18n.Text { return i18n.Verbatim(a.Value) })
			return r, models.Invalid(v.field, "Broadcast %d has no answer %.64q. Its answers are: %s.", r.BroadcastID, key, i18n.List(keys...))
		}
	}
	return r, nil
}

// answerOptions are the answers of the rule's broadcast, if the actor may ask about that.
func (v resolver) answerOptions(r Rule) (options []ValueOption, err error) {
	if err := v.checkEarlierBroadcast(r); err != nil {
		return nil, err
	}
	offered, err := activity.Offered(v.tx, r.BroadcastID)
	for _, answer := range offered {
		options = append(options, ValueOption{Value: answer.Key, Label: namedValue(answer.Label, answer.Key)})
	}
	return options, err
}

// answered is true for a chat whose answer to a broadcast is one of the keys or, with none, any.
func answered(broadcastID int64, keys []string) sql {
	key := answerAlias(broadcastID) + `.key`
	if len(keys) == 0 {
		return gorm.Expr(key + ` IS NOT NULL`)
	}
	return gorm.Expr(`COALESCE(`+key+` = ANY(?::text[]), false)`, models.Array(keys))
}

// answerAlias names a chat's row among the answers to an earlier broadcast.
func answerAlias(broadcastID int64) string { return fmt.Sprintf("answer_%d", broadcastID) }
