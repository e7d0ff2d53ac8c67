package importer

import (
	"cmp"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	uploadedAt = time.Date(2026, 6, 15, 6, 0, 0, 0, time.UTC)
	eastZone   = time.FixedZone("", 3*3600)
)

func TestConsentDatesAreReadAsProgramsSaveThem(t *testing.T) {
	c := calendar{zone: eastZone, now: uploadedAt}
	for want, cells := range map[string][]string{
		"2024-03-31T09:00:00Z": {
			"2024-03-31", "2024/3/31", "2024.03.31", "20240331", "45382", "2024年3月31日", "２０２４／０３／３１", "31/03/2024", "3/31/2024", "31.03.2024 г.",
			"31.03.24", "3/31/24", "31-Mar-24", "31 March 2024", "Sunday, March 31st, 2024", "31 марта 2024 г.", "2024-Mar-31", "31 Mar. 2024",
		},
		"2024-03-31T15:30:00Z": {
			"2024-03-31T15:30:00Z", "2024-03-31T18:30", "2024-03-31 18:30:00.123", "2024-03-31 17:30:00+02", "2024-03-31T10:00:00-05:30", "2024-03-31 15:30:00 UTC",
			"2024-03-31 15:30:00 +0000 UTC", "1711899000", "1711899000123", "1711899000.5", "45382.770833", "45382,770833", "3/31/2024 6:30 PM", "20240331T153000Z",
			"Sun Mar 31 2024 18:30:00 GMT+0300 (Moscow Standard Time)", "Sun, 31 Mar 2024 15:30:00 GMT", "2024年3月31日 18:30", "31.03.2024, 18:30:00",
		},
		"2024-03-30T21:05:00Z": {"3/31/2024 12:05 AM"},
		"2026-06-15T06:00:00Z": {"2026-06-15"},
		"more than one way":    {"01/02/2024", "01.02.2024", "24/03/13"},
		"in the future":        {"2026-06-16", "2026-06-15T06:01:00Z", "1900000000", "31/12/2030"},
		"not a date":           {"yes", "2024", "2024-02-30", "31/31/2024", "March 2024", "12345", "2024-03-31 25:00", "2024-03-31 10:00 MSK", "1.71E+09", "3/31"},
	} {
		for _, cell := range cells {
			at, err := c.read(cell)
			if err != nil {
				assert.ErrorContains(t, err, want, cell)
			} else {
				assert.Equal(t, want, at.UTC().Format(time.RFC3339), cell)
			}
		}
	}
}

func TestTheWholeColumnTellsTheOrderOfDates(t *testing.T) {
	for _, c := range []struct {
		cells        string
		chosen, want DateOrder
		first        string
	}{
		{cells: "01/02/2024 13/02/2024", want: DayFirst, first: "2024-02-01"},
		{cells: "01/02/2024 02/13/2024", want: MonthFirst, first: "2024-01-02"},
		{cells: "24/02/01 24/02/29 23/01/31", want: OrderUnclear},
		{cells: "01/02/2024 03/04/2024", want: OrderUnclear},
		{cells: "01/02/2024 13/02/2024 02/13/2024", want: OrderUnclear},
		{cells: "01/02/2024 03/04/2024", chosen: MonthFirst, want: MonthFirst, first: "2024-01-02"},
		{cells: "2024-02-01 05/05/2024", first: "2024-02-01"},
	} {
		data := "chat_id,consent_date\n11," + strings.ReplaceAll(c.cells, " ", "\n11,")
		file := importFile{SectionReader: io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))}
		imp := Import{Status: StatusRunning, Mode: ModeAdd, TopicID: 1, Topic: "news", CreatedAt: uploadedAt, zone: eastZone}
		var err error
		imp.Layout, err = file.mapped(imp, Mapping{DateOrder: c.chosen})
		require.NoError(t, cmp.Or(err, imp.Layout.check()), c.cells)
		assert.Equal(t, c.want, imp.Layout.DateOrder, c.cells)

		rows, err := file.rows(imp.Layout)
		require.NoError(t, err)
		ch, err := rows.nextChunk(imp, firstChunkRows)
		require.NoError(t, err)
		if e := ch.entries[0]; c.first == "" {
			assert.Empty(t, e.extras.dates, c.cells)
			assert.Len(t, e.notes, 1, c.cells)
		} else {
			assert.Equal(t, c.first, e.extras.dates[0].Format(time.DateOnly), c.cells)
		}
	}
}

func TestTagsAreReadAsPeopleWriteThem(t *testing.T) {
	for want, cells := range map[string][]string{
		"early bird, vip": {
			"VIP,Early  Bird", " vip ; early bird ;", "vip|early bird|VIP", "vip，early bird", "vip、early bird", "vip\nearly bird",
			`["vip", "Early bird"]`, `['vip', 'early bird']`, `{vip,"early bird"}`, `"vip","early bird"`,
		},
		"#new, #vip": {"#vip #new"},
		"[a], [b]":   {"[a], [b]"},
		"":           {"[]", "{}", ",", "[null]"},
	} {
		for _, cell := range cells {
			tags, err := (&parser{}).tags(cell)
			require.NoError(t, err, cell)
			assert.Equal(t, want, tags.String(), cell)
		}
	}
}
