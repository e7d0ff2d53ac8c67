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
	permission  account.Permission
}{
	{SectionOverview, "Overview", "layout-dashboard", account.ReadReports},
	{SectionBroadcasts, "Broadcasts", "speakerphone", account.ReadReports},
	{SectionReview, "Review", "list-check", account.ReviewDeliveries},
	{SectionFailures, "Failures", "alert-triangle", account.ReadReports},
	{SectionLookup, "Look up", "user-search", account.LookUpChats},
	{SectionSubscribers, "Subscribers", "users", account.ListSubscribers},
	{SectionBots, "Bots", "robot", account.InspectBots},
	{SectionSettings, "Settings", "settings", account.ManageAccess},
}
