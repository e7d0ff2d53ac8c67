package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// The people in these files are made up.

// remarkSummaries words what became of each row that did not plainly go in.
func remarkSummaries(ch chunk) (words []string) {
	for _, remark := range ch.remarks {
		words = append(words, fmt.Sprint(remark.Kind, " ", remark.Line))
	}
	return words
}

func TestJSONReadsAsAnyList(t *testing.T) {
	t.Parallel()
	want := []entry{{chatID: 5100000011, firstName: "Анна", attributes: subscriber.Attributes{"seats": "3"}}, {chatID: -1001234567890, firstName: "Bo, Jr."}}
	const anna, bo = `{"chat_id": 5100000011, "first_name": "Анна", "seats": 3}`, `{"first_name": "Bo, Jr.", "seats": null, "chat_id": "-1001234567890"}`
	for name, file := range map[string]string{
		"Array":    "[" + anna + "," + bo + "]",
		"Indented": "\ufeff[\r\n  " + anna + ",\r\n  " + bo + "\r\n]\r\n",
		"Lines":    anna + "\n\n" + bo + "\n",
		"FromJq":   strings.NewReplacer("{", "{\n", "}", "\n}\n").Replace(anna + bo),
		"Nested":   `[{"chat": {"id": 5100000011, "first_name": "Анна"}, "attributes": {"seats": 3}}, {"chat": {"id": -1001234567890, "first_name": "Bo, Jr."}}]`,
		"MongoDB":  `{"user_id": {"$numberLong": "5100000011"}, "name": "Анна", "seats": 3}` + "\n" + `{"user_id": -1001234567890, "name": "Bo, Jr."}`,
		"Rows":     `[["chat_id", "name", "seats"], [5100000011, "Анна", 3], [-1001234567890, "Bo, Jr.", null]]`,
	} {
		ch, err := readFile(file, "")
		require.NoError(t, err, name)
		assert.Equal(t, want, ch.entries, name)
		assert.Empty(t, ch.remarks, name)
	}
	for _, file := range []string{`{"chat_id": 5100000011, "orders": [{}]}`, `[{"id": 5100000011, "orders": [{}]}]`} {
		ch, err := readFile(file, "")
		require.NoError(t, err, file)
		assert.Equal(t, []int64{5100000011}, chatIDsOf(ch.entries))
	}
	ch, err := readFile("["+strings.Repeat("5100000011,", 300)+"5100000022]", "")
	require.NoError(t, err)
	assert.Len(t, ch.entries, 301)

	ch, err = readFile(strings.Repeat(`{"chat_id": 5100000011}`+"\n", 300)+`{"chat_id": 5100000022, "unsubscribed": true}`, "")
	require.NoError(t, err)
	assert.True(t, ch.entries[300].listing.says(MeansLeft), "a key that only the last item has")
}

func TestOnlyChatIDsAreTakenAndEveryOtherRowIsListed(t *testing.T) {
	t.Parallel()
	const a, b = "5100000011", "410000022"
	for file, want := range map[string]string{
		"id,user_id\n2,A\n3,B\n":                                                            "",
		"_id,user_id\n6f1c,A\n6f1d,B\n":                                                     "",
		"7,A,31\n8,B,45\n":                                                                  "",
		"name,chat_id\nAnn,A\nBo,B\nTotal,5\n":                                              "rejected 4",
		"name,chat_id\nAnn,A\nBo,B\nИтого:,5510000033\n":                                    "rejected 4",
		"chat_id,name\nA,Sum\nB,Total Wine\n5510000033,Total\n":                             "rejected 4",
		"５１００００００３３\nA\nB\n":                                                                "rejected 1",
		"name,chat_id\nAnn,A\nBo,B\n,2\n":                                                   "rejected 4",
		"2026\nA\nB\n1767000000000\n2147483647\nTotal,5\n":                                  "rejected 1 rejected 4 rejected 5 rejected 6",
		"ivan_petrov\nn/a\nA\nB\n":                                                          "rejected 1 rejected 2",
		"Spring list\nSubscribers\nA\nB\n":                                                  "skipped 1 skipped 2",
		"Export\n chat_id\n---------\n A\n B\n(2 rows)\n":                                   "skipped 1 skipped 3 skipped 6",
		"chat_id,name\nA,Ann\nchat_id,name\nB,Bo\n":                                         "skipped 3",
		"chat_id,name\nA,Ann\n5100000033,\"Boris\n5100000044,Cy\n5100000055,Dana\"\nB,Bo\n": "rejected 3 rejected 4 rejected 5",
		"name,chat_id\nAnn,A\n\"Boris,5100000033\nDana\",5100000044\nBo,B\n":                "rejected 3 rejected 4",
		"chat_id,address\nA,\"Street 1\n123456, Town\"\nB,x\n":                              "",
		"name,chat_id\nAnn,A\nBo,B\nTotal readers,125000\n":                                 "rejected 4",
		"name,chat_id\nAnn,A\nBo,B\nGesamt,5510000033\n":                                    "rejected 4",
		"id,order_id\nA,100234\nB,100235\n":                                                 "",
		"chat_id,name,\nA,Ann,a note\nB,Bo,\n5100000033,Cy, Jr.,x\n":                        "rejected 4",
		"chat_id,name\nA,Ann\n5100000033,\"Boris\n@dana,Dana\"\nB,Bo\n":                     "rejected 3 rejected 4",
		"chat_id,name\nA,Ann\n@boris,\"Boris\n5100000044,Dana\"\nB,Bo\n":                    "rejected 3 rejected 4",
		"chat_id,name,city\nA,Ann\n5100000033,\"Boris\n5100000044,Dana\"\nB,Bo\n":           "rejected 3 rejected 4",
		"chat_id,note,plan\nA,\"Call\n79160000001, evenings\nor write\",pro\nB,x,free\n":    "",
		"chat_id,plan,note\nA,pro,\"Order\n51000238,paid\"\nB,free,x\n":                     "",
		`[A,null,"@ann",{},B]`:                                                              "rejected 2 rejected 3 rejected 4",
		"{\"id\":A}\n{\"id\":51000\n{\"id\":B}\n":                                           "rejected 2",
	} {
		ch, err := readFile(strings.NewReplacer("Ann", "Ann", "Bo", "Bo", "A", a, "B", b).Replace(file), "")
		require.NoError(t, err, file)
		assert.Equal(t, []int64{5100000011, 410000022}, chatIDsOf(ch.entries), file)
		assert.Equal(t, want, strings.Join(remarkSummaries(ch), " "), file)
	}
}

func TestSumOfTheIDsAboveIsNoChat(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"5100000011\n410000022\n5510000033\n":                                     "rejected 3",
		"2026\n5100000011\n410000022\n5510000033\n":                               "rejected 1 rejected 4",
		"name,chat_id,seats\nAnn,5100000011,1\nBo,410000022,2\n,5510000033.0,3\n": "rejected 4",
		"chat_id\n5100000011\n2147483647\n7247483658\n":                           "rejected 3 rejected 4",
		"chat_id,name\n5100000011,Ann\n410000022,Bo\n5510000033,Cy\n":             "",
		"5100000011\n410000022\n5510000034\n":                                     "",
		"5100000011\n5100000011\n":                                                "",
		"111111111\n222222222\n333333333\n":                                       "",
		"chat_id\n11\n12\n23\n":                                                   "",
	} {
		ch, err := readFile(file, "")
		require.NoError(t, err, file)
		assert.Equal(t, want, strings.Join(remarkSummaries(ch), " "), file)
	}
	// With and without the hidden row.
	for _, sum := range []int64{6110000077, 5510000033} {
		book, err := excelize.OpenReader(strings.NewReader(workbook(t, [][]any{{"chat_id"}, {5100000011}, {600000044}, {410000022}, {}, {sum}})))
		require.NoError(t, err)
		require.NoError(t, book.SetRowVisible("Sheet1", 3, false))
		file, err := book.WriteToBuffer()
		require.NoError(t, err)
		ch, err := readFile(file.String(), "")
		require.NoError(t, err)
		require.Len(t, ch.rejected(), 1, sum)
		assert.Contains(t, ch.rejected()[0].Reason, "sum of the ids above")
	}
}

func TestFileThatWouldSubscribeStrangersIsAskedAboutOrRefused(t *testing.T) {
	t.Parallel()
	for file, cause := range map[string]string{
		"id,external_id,name\n2,5100015849,A\n3,5100023768,B\n":                `"external_id" (column 2) may be`,
		"id,account,name\n1000234,5100015849,A\n1000871,5100023768,B\n":        "Either",
		"chat_id,telegram_id\n1,5100015849\n2,5100023768\n":                    "own keys",
		"user_id,name\n17,A\n42,B\n":                                           "row numbers",
		"5.1E+09\n4.1E+08\n":                                                   "rounded",
		"17,A\n42,B\n":                                                         "row numbers",
		"ann,1767000000\nbo,1767000400\n":                                      "or something else",
		"Ann,79160000001\nBo,79160000002\n":                                    "or something else",
		"add(5200000211,410000301,'Ann')\n":                                    "or something else",
		"INSERT INTO u VALUES(5200000211,410000301,'Ann');\n":                  "SQL",
		"-- a dump\ninsert into `u` (id, chat_id, name) values\n(1,5200000211": "SQL",
		"(5200000211, 410000301, 'Ann'),\n(5200000212, 410000302, 'Bo');\n":    "SQL",
		"INSERT INTO u SELECT 5200000211,410000301,'Ann';\n":                   "SQL",
		"/* u */ insert into [my users] values (5200000211,410000301,'Ann')\n": "SQL",
		"DELETE FROM u WHERE id IN (\n5200000211,\n410000301\n);":              "SQL",
		`[{"chat_id": 5100000011}, {"chat_id": 5100000022, "name": NaN}]`:      "Item 2 of the JSON holds NaN",
		`[-Infinity, 5100000011]`:                                              "Item 1 of the JSON holds NaN",
		`{"id": 5100000011, "users": [{"id": 5100000022}]}`:                    "jq .users",
		`[{"chat_id": 5100000011}, {"chat_id": 51000`:                          "cut off after item 1",
		`[{"chat_id": 5100000011}, {'chat_id': 5100000022}]`:                   "broken at item 2",
		"chat_id,name\n5100000011,Ren\xe9\n":                                   "not UTF-8",
	} {
		_, err := readFile(file, "")
		assert.ErrorContains(t, err, cause, file)
	}
}

func TestBadOptionalCellCostsOnlyThatCell(t *testing.T) {
	t.Parallel()
	for cells, note := range map[string]string{
		",yes":                            `"language"`,
		",,Mars/Olympus":                  `"timezone"`,
		",,,whenever":                     `"quiet_hours"`,
		"A\x00nn":                         "not text",
		strings.Repeat("a", 256):          "limit is 255",
		",,,," + strings.Repeat("a", 300): "limit is 256",
	} {
		ch, err := readFile("chat_id,plan,name,language,timezone,quiet_hours,note\n"+strings.Repeat("5100000022\n", 200)+"5100000011,pro,"+cells+"\n", "")
		require.NoError(t, err, note)
		got := ch.entries[200]
		require.Len(t, got.notes, 1, note)
		assert.Contains(t, got.notes[0].String(), note)
		assert.Equal(t, entry{chatID: 5100000011, attributes: subscriber.Attributes{"plan": "pro"}, notes: got.notes}, got)
	}
}

func TestEveryLineIsReadSkippedOrRejected(t *testing.T) {
	t.Parallel()
	kinds := []string{"5100000011,Ann", `5100000022,"Boris`, `5100000033,Dana"`, `5100000044,"Bo, Jr."`, "Total,5", "@ann,Ann", "-----", "chat_id,name", "2026", "", ",", "5100000055,a,b"}
	rapid.Check(t, func(t *rapid.T) {
		// A line without an id may be more of a quoted cell, so a plain row follows each open quote.
		lines := rapid.SliceOf(rapid.SampledFrom(kinds)).Draw(t, "lines")
		body := strings.ReplaceAll(strings.Join(lines, "\n"), "Boris", "Boris\n5100000066,Cy")
		ch, err := readFile("chat_id,name\n5100000011,Ann\n"+body, "")
		require.NoError(t, err)
		seen := 1
		for line := range strings.SplitSeq(body, "\n") {
			if strings.Trim(line, ",") != "" {
				seen++
			}
		}
		require.Equal(t, seen, len(ch.entries)+len(ch.remarks))
	})
}

func TestDefusedCellIsRestoredExactly(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOf(rapid.RuneFrom([]rune("'=-+@ 1a"))).Draw(t, "cell")
		require.Equal(t, cell, models.RestoreFormula(models.DefuseFormula(cell)))
	})
}
