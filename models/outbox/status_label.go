package outbox

import (
	"example.com/sluice/models/i18n"
)

var statusLabels = map[Status]i18n.Text{
	Pending:      i18n.T("pending"),
	Sending:      i18n.T("sending"),
	Retry:        i18n.T("retry"),
	Sent:         i18n.T("sent"),
	Failed:       i18n.T("failed"),
	Unknown:      i18n.T("unknown"),
	Held:         i18n.T("held"),
	Unsubscribed: i18n.T("unsubscribed"),
	Expired:      i18n.T("expired"),
	Cancelled:    i18n.T("cancelled"),
}

// Label is the status as it reads among other words.
func (s Status) Label() i18n.Text {
	if label, ok := statusLabels[s]; ok {
		return label
	}
	return i18n.Verbatim(string(s))
}
