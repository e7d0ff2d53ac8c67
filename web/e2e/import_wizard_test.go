package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The people in these files are made up.

func TestWizardImportsWhatItsDryRunShowed(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	b := r.server.browser()
	b.signInAs("operator")
	twoSheets := workbookOf(t, nil,
		[][]any{{"chat_id", "name"}, {5100000011, "Ann"}},
		[][]any{{"name", "chat_id"}, {"Bo", 5100000022}})

	// step runs a subtest that begins on the columns of a file, and gives it the import's path.
	step := func(name, file string, test func(t *testing.T, r rig, b *browser, imp, topic string)) {
		r.inOwnTopic(t, name, func(t *testing.T, r rig, _, topic string) {
			path := filepath.Join(t.TempDir(), "made-up-list")
			require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
			whole := b.t
			b.t = t
			defer func() { b.t = whole }()
			b.visit(r.path("/imports"))
			b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
			b.choose("[name=topic]", topic)
			b.fill("consent", "Made up")
			b.press("Upload and check the columns")
			b.awaitText("What does each column hold?")
			test(t, r, b, fmt.Sprint("/imports/", query[int64](r.stage, `SELECT max(id) FROM imports`)), topic)
		})
	}
	dryRun := func(b *browser) {
		b.press("Start the dry run")
		b.awaitText("Nothing has changed yet")
	}
	start := func(b *browser, label string) {
		b.press(label)
		b.awaitText("The import is done")
	}

	step("SheetThatWasNotRead", twoSheets, func(t *testing.T, r rig, b *browser, _, topic string) {
		b.choose("[name=sheet]", "Sheet2")
		b.screenshot("import-sheets")
		dryRun(b)
		assert.Regexp(t, `(?s)Sheet2.*Bo\s+5100000022`, b.text("main"))
		start(b, "Import 1 row")
		assert.Equal(t, []int64{5100000022}, r.chatsIn(topic))
	})
	for name, change := range map[string]struct {
		mapping object
		told    string
	}{
		"SheetChangedMeanwhile":   {object{"sheet": "Sheet2"}, "sheet from “Sheet1” to “Sheet2”"},
		"ColumnsChangedMeanwhile": {object{"columns": []string{"chat_id", "last_name"}}, "to “chat_id, last_name”"},
	} {
		step(name, twoSheets, func(t *testing.T, r rig, b *browser, imp, topic string) {
			dryRun(b)
			r.api.put(imp+"/mapping", change.mapping).ok()
			b.press("Import 1 row")
			b.awaitText(change.told)
			assert.Empty(t, r.chatsIn(topic))
		})
	}
	filtered := workbookOf(t, []int{4}, [][]any{
		{"Spring list"}, {"chat_id", "name", "timezone"}, {5100000031, "Cy", "Mars"}, {5100000032, "Dee"}, {5100000022, "Bob"}, {"@eve", "Eve"},
	})
	step("HiddenRows", filtered, func(t *testing.T, r rig, b *browser, _, topic string) {
		b.screenshot("import-hidden")
		dryRun(b)
		b.awaitText("5 rows: 2 read, 2 skipped, 1 rejected")
		b.screenshot("import-accounts")
		b.press("Try again with the hidden rows")
		b.awaitText("5 rows: 3 read, 1 skipped, 1 rejected")
		start(b, "Import 3 rows")
		b.screenshot("import-accounts-done")
		assert.Len(t, r.chatsIn(topic), 3)
	})
	step("Extras", "chat_id,tags,source,consent_date\n5100000051,\"vip, new\",Facebook ads,01/02/2024\n", func(t *testing.T, r rig, b *browser, _, _ string) {
		b.awaitText("Does the day or the month come first?")
		b.fill("tags", "Fair")
		b.choose("[name=date_order]", "mdy")
		b.screenshot("import-extras")
		dryRun(b)
		assert.Regexp(t, `(?s)Tags added\s+3.*Consent dates\s+1.*read as month, day, year`, b.text("main"))
		b.screenshot("import-extras-dry-run")
		start(b, "Import 1 row")
		b.visit(r.path("/subscribers/5100000051"))
		b.screenshot("import-extras-person")
		assert.Equal(t, "2024-01-02", query[string](r.stage, `SELECT max(consented_at AT TIME ZONE 'UTC')::date::text FROM subscriptions`))
	})
	step("Encoding", "chat_id;\xc8\xec\xff\n5100000041;\xc0\xed\xed\xe0\n", func(t *testing.T, r rig, b *browser, _, _ string) {
		b.awaitText("not UTF-8")
		b.screenshot("import-encoding")
		b.choose("[name=encoding]", "windows-1251")
		b.press("Read in this encoding")
		b.awaitText("Анна")
		dryRun(b)
		start(b, "Import 1 row")
		assert.Equal(t, "Анна", r.person(5100000041).FirstName)
	})
}
