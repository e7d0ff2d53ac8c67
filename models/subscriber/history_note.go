package subscriber

import (
	"regexp"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// A note is stored as plain English, which the API and a person's export give
// as it is. The notes that Sluice writes have a few fixed forms, and are
// recognised by them when they are shown. Never change a form: old rows have it.
const (
	replayNote = "Replayed after a restore."
	mergeNote  = "Settled when the group and its supergroup were merged."
	threadNote = "the thread that copies go to"
	// A topic's key follows this.
	datedNote = "date of consent to "
	// A tag follows each of these.
	tagAddedNote   = "tag added: "
	tagRemovedNote = "tag removed: "
	// The formats take a chat id, an import's id (twice), a name, and a name with a consent note.
	movedNote       = "The chat id was %d."
	importNote      = "The file of import %d says so."
	mirrorNote      = "The file of import %d no longer has them. That is no opt-out."
	actorNote       = "By %s."
	actorReasonNote = "By %s: %s"
	// These take an import's id, and the second also a name and a reason.
	undoNote      = "Import %d was undone."
	takenBackNote = "Import %d was undone with its opt-outs, by %s: %s"
)

var takenBackForm = regexp.MustCompile(`(?s)^Import (\d+) was undone with its opt-outs, by (.*?): (.*)$`)

var actorReasonForm = regexp.MustCompile(`(?s)^By (.*?): (.*)$`)

// noteForm recognises one form. Its groups are the arguments of its words.
type noteForm struct {
	pattern *regexp.Regexp
	words   func(groups []string) i18n.Text
}

func fixedForm(stored string, words i18n.Text) noteForm {
	return noteForm{regexp.MustCompile(`^` + regexp.QuoteMeta(stored) + `$`), func([]string) i18n.Text { return words }}
}

var noteForms = map[Source][]noteForm{
	SourceSupport: {
		fixedForm(replayNote, i18n.T("Replayed after a restore.")),
		{actorReasonForm, func(g []string) i18n.Text { return i18n.T("By %s: %s", g[0], g[1]) }},
		{regexp.MustCompile(`^By (.*)\.$`), func(g []string) i18n.Text { return i18n.T("By %s.", g[0]) }},
	},
	SourceTelegram: {
		fixedForm(mergeNote, i18n.T("Settled when the group and its supergroup were merged.")),
		{regexp.MustCompile(`^The chat id was (-?\d+)\.$`), func(g []string) i18n.Text { return i18n.T("The chat id was %s.", g[0]) }},
	},
	SourceImport: {
		{regexp.MustCompile(`^Import (\d+) was undone\.$`), func(g []string) i18n.Text { return i18n.T("Import %s was undone.", g[0]) }},
		{takenBackForm, func(g []string) i18n.Text {
			return i18n.T("Import %s was undone with its opt-outs, by %s: %s", g[0], g[1], g[2])
		}},
		{regexp.MustCompile(`^The file of import (\d+) says so\.$`), func(g []string) i18n.Text { return i18n.T("The file of import %s says so.", g[0]) }},
		{regexp.MustCompile(`^The file of import (\d+) no longer has them\. That is no opt-out\.$`), func(g []string) i18n.Text {
			return i18n.T("The file of import %s no longer has them. That is no opt-out.", g[0])
		}},
	},
}

// changeForms are the items of the list that row.changeNote writes.
var changeForms = []noteForm{
	fixedForm("language cleared", i18n.T("language cleared")),
	fixedForm("time zone cleared", i18n.T("time zone cleared")),
	fixedForm("quiet hours cleared", i18n.T("quiet hours cleared")),
	fixedForm("known to be a channel", i18n.T("known to be a channel")),
	fixedForm(threadNote, i18n.T("the thread that copies go to")),
	fixedForm("attributes", i18n.T("attributes")),
	{regexp.MustCompile(`^language ([!-~]+)$`), func(g []string) i18n.Text { return i18n.T("language %s", g[0]) }},
	{regexp.MustCompile(`^time zone ([!-~]+)$`), func(g []string) i18n.Text { return i18n.T("time zone %s", g[0]) }},
	{regexp.MustCompile(`^quiet hours ([!-~]+)$`), func(g []string) i18n.Text { return i18n.T("quiet hours %s", g[0]) }},
	{regexp.MustCompile(`^` + datedNote + `([!-~]+)$`), func(g []string) i18n.Text { return i18n.T("date of consent to %s", g[0]) }},
	fixedForm("source cleared", i18n.T("source cleared")),
	{regexp.MustCompile(`^source ([!-~]+)$`), func(g []string) i18n.Text { return i18n.T("source %s", g[0]) }},
	{regexp.MustCompile(`^latest source ([!-~]+)$`), func(g []string) i18n.Text { return i18n.T("latest source %s", g[0]) }},
	{regexp.MustCompile(`^` + tagAddedNote + `(.+)$`), func(g []string) i18n.Text { return i18n.T("tag added: %s", g[0]) }},
	{regexp.MustCompile(`^` + tagRemovedNote + `(.+)$`), func(g []string) i18n.Text { return i18n.T("tag removed: %s", g[0]) }},
}

// Detail is the note as people read it. What someone typed stays as they typed it.
func (e HistoryEntry) Detail() i18n.Text {
	if e.Kind == HistoryStarted {
		return i18n.T("Parameter: %s", models.Shown(e.Note))
	}
	if match := actorReasonForm.FindStringSubmatch(e.Note); match != nil && (e.Source == SourceConsole || e.Source == SourceBulk) {
		return i18n.T("By %s: %s", match[1], wordChanges(match[2]))
	}
	if e.Kind == HistoryChanged && !e.Undo {
		return wordChanges(e.Note)
	}
	if words, known := wordNote(noteForms[e.Source], e.Note); known {
		return words
	}
	return i18n.Verbatim(e.Note)
}

// Detail is the note as people read it.
func (c Consent) Detail() i18n.Text {
	return HistoryEntry{Kind: HistorySubscribed, Source: c.Source, Note: c.Note}.Detail()
}

func wordNote(forms []noteForm, note string) (words i18n.Text, known bool) {
	for _, form := range forms {
		if match := form.pattern.FindStringSubmatch(note); match != nil {
			return form.words(match[1:]), true
		}
	}
	return i18n.Text{}, false
}

// wordChanges reads the list from its end. An import puts changes of name
// first, and those stay as they are stored, since a name can hold any text.
func wordChanges(note string) i18n.Text {
	items := strings.Split(note, ", ")
	var worded []i18n.Text
	for len(items) > 0 {
		words, known := wordNote(changeForms, items[len(items)-1])
		if !known {
			break
		}
		worded = append(worded, words)
		items = items[:len(items)-1]
	}
	worded = append(worded, i18n.Verbatim(strings.Join(items, ", ")))
	slices.Reverse(worded)
	return i18n.List(worded...)
}
