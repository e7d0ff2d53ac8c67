package ui

import (
	"context"
	"slices"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Section is a part of the console that the main navigation leads to, named by its address.
type Section string

// The sections.
const (
	SectionOverview    Section = "/"
	SectionBroadcasts  Section = "/broadcasts"
	SectionInbox       Section = "/inbox"
	SectionReview      Section = "/review"
	SectionFailures    Section = "/failures"
	SectionLookup      Section = "/lookup"
	SectionSubscribers Section = "/subscribers"
	SectionBots        Section = "/bots"
	SectionSettings    Section = "/settings/users"
	SectionAccount     Section = "/account"
)

// place is a section as the navigation offers it.
type place struct {
	section    Section
	label      i18n.Text
	icon       string
	permission account.Permission
}

// deliveryTabs share one entry, which leads to the first that the viewer may open. For support that is Look up.
var deliveryTabs = []place{
	{SectionReview, i18n.T("Review"), "list-check", account.ReviewDeliveries},
	{SectionLookup, i18n.T("Look up"), "user-search", account.LookUpChats},
	{SectionFailures, i18n.T("Failures"), "alert-triangle", account.ReadReports},
}

// navigation returns the entries that the viewer may open.
func navigation(ctx context.Context) []place {
	delivery := deliveryTabs[max(0, slices.IndexFunc(deliveryTabs, func(tab place) bool { return Can(ctx, tab.permission) }))]
	return permitted(ctx, []place{
		{SectionOverview, i18n.T("Overview"), "layout-dashboard", account.ReadReports},
		{SectionBroadcasts, i18n.T("Broadcasts"), "speakerphone", account.ReadReports},
		{SectionInbox, i18n.T("Inbox"), "inbox", account.ReadInbox},
		{SectionSubscribers, i18n.T("Subscribers"), "users", account.ListSubscribers},
		{delivery.section, i18n.T("Delivery"), "checks", delivery.permission},
		{SectionBots, i18n.T("Bots"), "robot", account.InspectBots},
		{SectionSettings, i18n.T("Settings"), "settings", account.ManageAccess},
	})
}

func permitted(ctx context.Context, places []place) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !Can(ctx, p.permission) })
}

// holds reports whether the entry is the one to mark on a section's pages.
func (p place) holds(current Section) bool {
	return p.section == current || p.section.inDelivery() && current.inDelivery()
}

func (s Section) inDelivery() bool {
	return slices.ContainsFunc(deliveryTabs, func(tab place) bool { return tab.section == s })
}

// DeliveryTabs returns the tabs of Delivery that the viewer may open.
func DeliveryTabs(ctx context.Context) (tabs []Tab) {
	for _, tab := range permitted(ctx, deliveryTabs) {
		tabs = append(tabs, Tab{Label: Show(ctx, tab.label), URL: string(tab.section), Icon: tab.icon})
	}
	return tabs
}
