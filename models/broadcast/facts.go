package broadcast

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// The facts that are picked out by name.
var (
	FactName           = i18n.T("name")
	FactStatus         = i18n.T("status")
	FactStopCause      = i18n.T("reason for the stop")
	FactNewestVersion  = i18n.T("newest version")
	FactSendingVersion = i18n.T("version going out")
	FactSheet          = i18n.T("sheet")
	FactPaid           = i18n.T("paid")
	FactStarsCap       = i18n.T("Stars cap")
	FactStrict         = i18n.T("strict")
	FactUrgent         = i18n.T("urgent")
	FactTopSpeed       = i18n.T("top speed")
	FactSendFirst      = i18n.T("send first")
	FactCanary         = i18n.T("canary")
	FactSendTime       = i18n.T("send time")
	FactTimeZone       = i18n.T("time zone")
	FactExpiry         = i18n.T("expiry")
)

// Facts are what an action on the broadcast may depend on.
func (b Broadcast) Facts() models.Facts {
	status := b.Status
	// Nobody's choice depends on whether the audience is still being enqueued.
	if status == outbox.BroadcastPreparing {
		status = outbox.BroadcastRunning
	}
	facts := models.Facts{
		models.ChoiceFact(FactStatus, status, outbox.BroadcastStatus.Label),
		models.ChoiceFact(FactStopCause, strings.ReplaceAll(string(b.StopCause), "_", " "), stopCauseLabel),
		models.NumberFact(FactNewestVersion, b.Version),
		models.NumberFact(FactSendingVersion, b.SendingVersion),
		b.sheetFact(),
	}
	return append(facts, b.Plan().Facts()...)
}

// sheetFact has the sheet's number, since a replacement may have the same name and as many rows.
func (b Broadcast) sheetFact() models.Fact {
	switch {
	case b.Sheet != nil:
		return models.Fact{Name: FactSheet, Value: strings.TrimSpace(fmt.Sprintf("%s #%d", models.Storable(b.Sheet.FileName, 60), b.Sheet.ID))}
	case b.AwaitsSheet:
		return models.Fact{Name: FactSheet, Value: "needed"}.Worded(i18n.T("needed"))
	}
	return models.Fact{Name: FactSheet}
}

// stopCauseLabels are keyed by the value of FactStopCause, which has spaces for a cause's underscores.
var stopCauseLabels = map[string]i18n.Text{
	"operator":        i18n.T("operator"),
	"canary":          i18n.T("canary"),
	"stars cap":       i18n.T("stars cap"),
	"restored":        i18n.T("restored"),
	"content refused": i18n.T("content refused"),
	"payment refused": i18n.T("payment refused"),
	"many refusals":   i18n.T("many refusals"),
	"audience grew":   i18n.T("audience grew"),
}

func stopCauseLabel(value string) i18n.Text {
	if label, ok := stopCauseLabels[value]; ok {
		return label
	}
	return i18n.Verbatim(value)
}

// Facts are the plan's name, audience and options.
func (p Plan) Facts() models.Facts {
	return slices.Concat(models.Facts{{Name: FactName, Value: p.Name}}, p.Audience.Facts(), p.Options.Facts())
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
		models.SwitchFact(FactPaid, o.Paid),
		{Name: FactStarsCap, Value: orNone(o.StarsCap)},
		models.SwitchFact(FactStrict, o.Strict),
		models.SwitchFact(FactUrgent, o.Urgent),
		{Name: FactTopSpeed, Value: orNone(int64(o.TopSpeed))},
		models.SwitchFact(FactSendFirst, o.SendFirst),
		{Name: FactCanary, Value: canary},
		{Name: FactSendTime, Value: strings.Replace(o.SendAt, "T", " ", 1)},
		{Name: FactTimeZone, Value: o.SendZone},
		{Name: FactExpiry, Value: expiry},
	}
}

// orNone words a limit of which zero means that there is none.
func orNone(limit int64) string {
	if limit == 0 {
		return ""
	}
	return strconv.FormatInt(limit, 10)
}
