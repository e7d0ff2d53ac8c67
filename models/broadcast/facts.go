package broadcast

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
)

// Facts are what an action on the broadcast may depend on.
func (b Broadcast) Facts() models.Facts {
	status := b.Status
	// Nobody's choice depends on whether the audience is still being copied.
	if status == outbox.BroadcastPreparing {
		status = outbox.BroadcastRunning
	}
	facts := models.Facts{
		{Name: "status", Value: string(status)},
		{Name: "reason for the stop", Value: strings.ReplaceAll(string(b.StopCause), "_", " ")},
		models.NumberFact("newest version", b.Version),
		models.NumberFact("version going out", b.SendingVersion),
	}
	return append(facts, b.Plan().Facts()...)
}

// Facts are the plan's name, audience and options.
func (p Plan) Facts() models.Facts {
	return slices.Concat(models.Facts{{Name: "name", Value: p.Name}}, p.Audience.Facts(), p.Options.Facts())
}

// Facts are the options, one by one.
func (o Options) Facts() models.Facts {
	canary, expiry := orNone(o.CanaryCount), ""
	if o.CanaryPercent > 0 {
		canary = fmt.Sprintf("%d%%", o.CanaryPercent)
	}
	if o.ExpiresAt != nil {
		expiry = o.ExpiresAt.UTC().Format(time.DateTime) + " UTC"
	}
	return models.Facts{
		models.SwitchFact("paid", o.Paid),
		{Name: "Stars cap", Value: orNone(o.StarsCap)},
		models.SwitchFact("strict", o.Strict),
		models.SwitchFact("urgent", o.Urgent),
		{Name: "top speed", Value: orNone(int64(o.TopSpeed))},
		models.SwitchFact("send first", o.SendFirst),
		{Name: "canary", Value: canary},
		{Name: "send time", Value: strings.Replace(o.SendAt, "T", " ", 1)},
		{Name: "time zone", Value: o.SendZone},
		{Name: "expiry", Value: expiry},
	}
}

// orNone words a limit of which zero means that there is none.
func orNone(limit int64) string {
	if limit == 0 {
		return ""
	}
	return strconv.FormatInt(limit, 10)
}
