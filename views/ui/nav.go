package ui

import (
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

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
	section    Section
	label      i18n.Text
	icon       string
	permission account.Permission
}{
	{SectionOverview, i18n.T("Overview"), "layout-dashboard", account.ReadReports},
	{SectionBroadcasts, i18n.T("Broadcasts"), "speakerphone", account.ReadReports},
	{SectionReview, i18n.T("Review"), "list-check", account.ReviewDeliveries},
	{SectionFailures, i18n.T("Failures"), "alert-triangle", account.ReadReports},
	{SectionLookup, i18n.T("Look up"), "user-search", account.LookUpChats},
	{SectionSubscribers, i18n.T("Subscribers"), "users", account.ListSubscribers},
	{SectionBots, i18n.T("Bots"), "robot", account.InspectBots},
	{SectionSettings, i18n.T("Settings"), "settings", account.ManageAccess},
}
