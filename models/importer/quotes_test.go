package importer

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The people in these files are made up.

func TestNoChatComesOutOfAQuotedCell(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"\n79160000001, evenings", "\n7300000033", "\r\n7300000033,x\n", ";7300000033;", "\t7300000033", "\nchat_id\nx", "Call", `"`, `" ,`, "\n",
		strings.Repeat("\nand so on", 120), strings.Repeat("a", 70_000),
	}
	note := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;")).Draw(t, "separator")
		rows := [][]string{{"chat_id", "note"}, {"5100000011", "a, b; c"}, {"5100000022", note.Draw(t, "note")}, {"5100000033", note.Draw(t, "note")}, {"5100000044", "x"}, {"5100000055", "x"}}
		if rapid.Bool().Draw(t, "ids last") {
			for _, row := range rows {
				row[0], row[1] = row[1], row[0]
			}
		}
		headed := rapid.Bool().Draw(t, "headed")
		if !headed {
			rows = rows[1:]
		}
		require.NoError(t, writer.WriteAll(rows))
		ch, err := readFile(file.String(), "")
		if err != nil && !headed {
			// Numbers in the notes may leave the column in doubt.
			require.Regexp(t, "could hold the chat ids|may be chat ids", err.Error())
			return
		}
		require.NoError(t, err)
		require.Subset(t, []int64{5100000011, 5100000022, 5100000033, 5100000044, 5100000055}, chatIDsOf(ch.entries))
		require.Contains(t, chatIDsOf(ch.entries), int64(5100000044))
	})
}

func TestQuotedCellOverSeveralLines(t *testing.T) {
	t.Parallel()
	const before, after = "chat_id,note\n5100000011,x\n", "\n5100000044,x\n"
	for name, c := range map[string]struct {
		rows               string
		imported, rejected int
		reason             string
	}{
		"Text":         {"5100000022,\"Call\nor write\"", 3, 0, ""},
		"ManyLines":    {"5100000022,\"Call" + strings.Repeat("\nagain", 200) + `"`, 3, 0, ""},
		"LikeARow":     {"5100000022,\"Call\n79160000001, evenings\nor write\"", 2, 3, "lines 3 to 5"},
		"FarApart":     {"5100000022,\"Boris\n" + strings.Repeat("5100000033,"+strings.Repeat("a", 99)+"\n", 999) + `5100000055,Dana"`, 2, 1001, "lines 3 to 1003"},
		"NeverClosed":  {"5100000022,\"Boris" + strings.Repeat("\n5100000033,"+strings.Repeat("a", 99), 999), 1001, 1, "never closed"},
		"OpenedTwice":  {"5100000022,\"Boris\n5100000033,\"Cy\n5100000055,x", 3, 2, "never closed"},
		"ThenARealOne": {"5100000022,\"Boris\n5100000033,\"Call\nor write\"", 3, 1, "never closed"},
	} {
		ch, err := readFile(before+c.rows+after, "")
		require.NoError(t, err, name)
		assert.Equal(t, []int{c.imported, c.rejected}, []int{len(ch.entries), len(ch.remarks)}, name)
		for _, remark := range ch.remarks {
			require.Contains(t, remark.Reason, c.reason, name)
		}
	}
}

func TestWhoeverLeftIsRecordedAmongDoubtfulQuotes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file string
		left int64
	}{
		"BeforeTheNote": {"chat_id,status,note\n5100000011,active,x\n5100000022,unsubscribed,\"Call\n79160000001,a,b\"\n", 5100000022},
		"AfterTheNote":  {"chat_id,note,is_blocked\n5100000011,x,0\n5100000022,\"Call\n79160000001,a,b\",1\n", 5100000022},
		"IDLast":        {"status,phone,note,chat_id\nactive,,x,5100000011\nunsubscribed,,\"Call\na,79160000001,b,c\nd, e\",5100000022\n", 5100000022},
		"Swallowed":     {"chat_id,name,status\n5100000011,Al,active\n5100000022,\"Bo,active\n5100000033,Cy,unsubscribed\n5100000044,Di\",active\n", 5100000033},
		"NeverClosed":   {"chat_id,name,status\n5100000011,Al,active\n5100000022,\"Bo,unsubscribed\n", 5100000022},
	} {
		ch, err := readFile(c.file, "")
		require.NoError(t, err, name)
		if assert.Equal(t, []int64{5100000011, c.left}, chatIDsOf(ch.entries), name) {
			assert.True(t, ch.entries[1].listing.keepsOut(), name)
		}
	}
}

func TestAddressOverSeveralLinesIsOneRow(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		"chat_id,name,address\r\n5100000011,Al,\"Flat 4\n12, High Street, London\nN1 1AA\"\r\n",
		"chat_id;name;address\r\n5100000011;Al;\"ул. Ленина, 5\n101000, Москва\n+79160000001\"\r\n",
		"no,chat_id,address\r\n1,5100000011,\"Flat 4\n12, High Street, London\"\r\n",
		"no,address,chat_id\r\n1,\"Flat 4\n12, High Street, London\",5100000011\r\n",
		"chat_id,age,address\r\n5100000011,34,\"Москва\nул. Ленина, 5, кв. 3\"\r\n",
	} {
		ch, err := readFile(file, "")
		if assert.NoError(t, err, file) {
			assert.Equal(t, []int64{5100000011}, chatIDsOf(ch.entries), file)
			assert.Empty(t, ch.remarks, file)
		}
	}
}
