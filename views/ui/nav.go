package ui

import "example.com/sluice/models/account"

// Section is an entry of the main navigation, named by its address.
type Section string

// The sections.
const (
	SectionOverview    Section = "/"
	SectionBroadcasts  Section = "/broadcasts"
	SectionReview      Section = "/review"
	SectionFailures    Section = "/failures"
	SectionLookup      Section = "/lookup"
	SectionSubscribers Section = "/subscribers"
	SectionBots        Section = "/bots"
	SectionSettings    Section = "/settings/users"
	SectionAccount     Section = "/account"
)

var navigation = []struct {
	section     Section
	label, icon string
	role        account.Role
}{
	{SectionOverview, "Overview", "layout-dashboard", account.Support},
	{SectionBroadcasts, "Broadcasts", "speakerphone", account.Support},
	{SectionReview, "Review", "list-check", account.Operator},
	{SectionFailures, "Failures", "alert-triangle", account.Support},
	{SectionLookup, "Look up", "user-search", account.Support},
	{SectionSubscribers, "Subscribers", "users", account.Operator},
	{SectionBots, "Bots", "robot", account.Operator},
	{SectionSettings, "Settings", "settings", account.Admin},
}
