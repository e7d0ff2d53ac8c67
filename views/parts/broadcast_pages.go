package parts

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/ui"
)

// BroadcastPage is one of a broadcast's pages, named by the end of its address.
type BroadcastPage string

// The pages. The home of a draft leads to its next step.
const (
	BroadcastHomePage      BroadcastPage = ""
	BroadcastWritePage     BroadcastPage = "/write"
	BroadcastVersionsPage  BroadcastPage = "/versions"
	BroadcastAudiencePage  BroadcastPage = "/audience"
	BroadcastSheetPage     BroadcastPage = "/sheet"
	BroadcastPreviewPage   BroadcastPage = "/preview"
	BroadcastOptionsPage   BroadcastPage = "/options"
	BroadcastConfirmPage   BroadcastPage = "/confirm"
	BroadcastReportPage    BroadcastPage = "/report"
	BroadcastCorrectPage   BroadcastPage = "/correct"
	BroadcastRecallPage    BroadcastPage = "/recall"
	BroadcastTimelinePage  BroadcastPage = "/timeline"
	BroadcastDuplicatePage BroadcastPage = "/duplicate"
)

// URL is the address of this page of a broadcast.
func (p BroadcastPage) URL(id int64) string { return fmt.Sprintf("/broadcasts/%d%s", id, p) }

// step is the step of a draft that the page belongs to.
func (p BroadcastPage) step() BroadcastPage {
	if p == BroadcastVersionsPage {
		return BroadcastWritePage
	}
	if p == BroadcastSheetPage {
		return BroadcastAudiencePage
	}
	if p == BroadcastOptionsPage {
		return BroadcastConfirmPage
	}
	return p
}

// BroadcastAction is the address that a broadcast's form posts to.
func BroadcastAction(id int64, verb string) string { return BroadcastHomePage.URL(id) + "/" + verb }

// BroadcastCrumbs lead back to the list of broadcasts.
func BroadcastCrumbs(ctx context.Context) []ui.Link {
	return []ui.Link{{Label: ui.T(ctx, "Broadcasts"), URL: string(ui.SectionBroadcasts)}}
}

type draftStep struct {
	page         BroadcastPage
	label, state i18n.Text
	done         bool
}

func draftSteps(b broadcast.Broadcast) []draftStep {
	write := draftStep{BroadcastWritePage, i18n.T("Write"), i18n.T("Not written yet"), b.Version > 0}
	if write.done {
		write.state = i18n.T("Version %d", b.Version)
	}
	who := draftStep{BroadcastAudiencePage, i18n.T("Audience"), i18n.Verbatim(b.TopicName), write.done}
	switch {
	case b.AwaitsSheet:
		who.state, who.done = i18n.T("Needs a sheet"), false
	case b.Sheet != nil:
		who.state = i18n.T("Those in %s", SheetName(*b.Sheet))
	case len(b.Audience.Describe()) > 0:
		who.state = i18n.T("Part of %s", b.TopicName)
	}
	preview := draftStep{BroadcastPreviewPage, i18n.T("Preview"), i18n.T("Not tested yet"), b.Previewed}
	confirm := draftStep{BroadcastConfirmPage, i18n.T("Confirm"), i18n.T("Check and launch"), false}
	if b.Previewed {
		preview.state = i18n.T("Reached a test account")
	}
	return []draftStep{write, who, preview, confirm}
}

func broadcastTabs(ctx context.Context, b broadcast.Broadcast, current BroadcastPage) []ui.Tab {
	var tabs []ui.Tab
	add := func(shown bool, page BroadcastPage, label i18n.Text, icon string) {
		if shown {
			tabs = append(tabs, ui.Tab{Label: ui.Show(ctx, label), URL: page.URL(b.ID), Icon: icon})
		}
	}
	editable := ui.Can(ctx, account.DraftBroadcasts) && !b.Recalled
	add(true, BroadcastHomePage, i18n.T("Progress"), "activity")
	add(b.LaunchedAt != nil, BroadcastReportPage, i18n.T("Report"), "chart-line")
	add(editable, BroadcastWritePage, i18n.T("Write"), "pencil")
	add(editable, BroadcastPreviewPage, i18n.T("Preview"), "device-mobile")
	add(b.Sheet != nil && ui.Can(ctx, account.DraftBroadcasts), BroadcastSheetPage, i18n.T("Sheet"), "file-spreadsheet")
	add(true, BroadcastVersionsPage, i18n.T("Versions"), "versions")
	add(true, BroadcastTimelinePage, i18n.T("Timeline"), "history")
	add(current == BroadcastCorrectPage, BroadcastCorrectPage, i18n.T("Correct"), "edit")
	add(current == BroadcastRecallPage, BroadcastRecallPage, i18n.T("Recall"), "arrow-back-up")
	add(current == BroadcastDuplicatePage, BroadcastDuplicatePage, i18n.T("Duplicate"), "copy")
	return tabs
}

// MessageWorkKey is where the browser keeps a broadcast's unsaved message. It has the time of
// creation too, since ids start again in a new installation at the same address.
func MessageWorkKey(ctx context.Context, b broadcast.Broadcast) string {
	return ui.WorkKey(ctx, fmt.Sprintf("%d:%d", b.ID, b.CreatedAt.Unix()))
}
