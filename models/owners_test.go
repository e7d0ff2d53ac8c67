package models_test

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

// tableOwners gives each table the one package under models that writes it.
// Triggers write some too, and attribute_names has no other writer.
var tableOwners = map[string][]string{
	"account":       {"api_tokens", "audit_entries", "password_attempts", "sessions", "setup_links", "sign_in_places", "users"},
	"activity":      {"answer_count_changes", "answer_counts", "answers"},
	"alert":         {"alert_rules", "alerts_raised"},
	"audience":      {"segments"},
	"bot":           {"bots", "test_accounts", "topics"},
	"broadcast":     {"approvals", "broadcasts", "retimings"},
	"content":       {"broadcast_media", "content_versions", "media_files", "media_uploads"},
	"datasheet":     {"sheet_rows", "sheets"},
	"event":         {"pending_events"},
	"importer":      {"import_parts", "import_rejections", "import_undos", "imports"},
	"inbox":         {"conversation_visits", "conversations", "inbox_messages"},
	"installation":  {"installation"},
	"internal/blob": {"blob_chunks", "blobs"},
	"journal":       {"journal_entries"},
	"lane":          {"chat_rests", "flood_waits", "lane_drags", "lanes"},
	"migrations":    {"attribute_names"},
	"outbox":        {"attempts", "count_changes", "deliveries", "delivery_counts", "delivery_media", "meters", "pace_samples"},
	"source":        {"start_links"},
	"subscriber":    {"chat_moves", "erased_chats", "erased_growth", "mentions", "subscriber_changes", "subscriber_count_changes", "subscriber_counts", "subscriber_events", "subscribers", "subscriptions", "tag_count_changes", "tag_counts", "updates"},
	"tagging":       {"tagging_parts", "taggings"},
}

// unnamedTable stands for a table that the statement's own text does not name.
const unnamedTable = "a table that it does not name"

// guestWriters are the files that write tables of other packages.
var guestWriters = map[string][]string{
	// An erasure reaches every table that holds a chat, in one transaction.
	"subscriber/chat_tables.go": {"alert_rules", "answers", "attempts", "audit_entries", "broadcasts", "chat_rests", "conversations", "deliveries", "delivery_media", "inbox_messages", "media_files", "sheet_rows", "test_accounts"},
	// A group's move takes its answers along, and activity lies above subscriber.
	"subscriber/move_answers.go": {"answers"},
	// A restore fills every table.
	"backup/restore.go": {unnamedTable},
	"backup/write.go":   {unnamedTable},
	// A settle or a decision changes these in its own transaction, and outbox lies below broadcast.
	"outbox/broadcast_change.go": {"broadcasts"}, // Its status.
	"outbox/amendment_halt.go":   {"broadcasts"}, // halted_correction.
	"outbox/stop.go":             {"broadcasts"}, // amend_cursor.
	"outbox/worked_on.go":        {"broadcasts"}, // worked_on_at.
}

func TestEveryTableHasOneOwner(t *testing.T) {
	t.Parallel()
	tables, err := models.Tables(math.MaxInt64)
	require.NoError(t, err)
	assert.ElementsMatch(t, tables, slices.Concat(slices.Collect(maps.Values(tableOwners))...))
}

func TestOnlyItsOwnerWritesATable(t *testing.T) {
	t.Parallel()
	guests := map[string][]string{}
	require.NoError(t, filepath.WalkDir("..", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(file, "../models/")
		if entry.IsDir() && (slices.Contains(testHelpers, name) || entry.Name() == ".git") {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_templ.go") {
			return nil
		}
		for _, table := range tablesWrittenBy(t, file) {
			if !slices.Contains(tableOwners[path.Dir(name)], table) {
				guests[name] = append(guests[name], table)
			}
		}
		return nil
	}))
	assert.Equal(t, guestWriters, guests, "call a function of the table's owner, and give a write through GORM its Table")
}

var (
	// The first group tells a locking clause or an upsert from a statement.
	sqlWrite   = regexp.MustCompile(`\b(FOR |KEY |DO )?(?:INSERT INTO|MERGE INTO|UPDATE|DELETE FROM|TRUNCATE|COPY)\s+([a-z_]*)`)
	gormWrites = []string{"Create", "CreateInBatches", "FirstOrCreate", "Save", "Update", "Updates", "UpdateColumn", "UpdateColumns", "Delete"}
)

// tablesWrittenBy returns, sorted, the tables that a file writes in SQL or through GORM.
func tablesWrittenBy(t *testing.T, file string) (tables []string) {
	t.Helper()
	source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	require.NoError(t, err)
	ast.Inspect(source, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			for _, match := range sqlWrite.FindAllStringSubmatch(node.Value, -1) {
				if match[1] == "" {
					tables = append(tables, cmp.Or(match[2], unnamedTable))
				}
			}
		case *ast.CallExpr:
			if table, writes := gormTable(node); writes {
				tables = append(tables, table)
			}
		}
		return true
	})
	slices.Sort(tables)
	return slices.Compact(tables)
}

// gormTable knows GORM by the chain before a write: it begins at tx, or has a With or a Table.
func gormTable(write *ast.CallExpr) (table string, isGORM bool) {
	method, ok := write.Fun.(*ast.SelectorExpr)
	if !ok || !slices.Contains(gormWrites, method.Sel.Name) {
		return "", false
	}
	table = unnamedTable
	ast.Inspect(method.X, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && slices.Contains([]string{"tx", "With", "Table"}, name.Name) {
			isGORM = true
		}
		if call, ok := node.(*ast.CallExpr); ok && strings.HasSuffix(types.ExprString(call.Fun), ".Table") {
			if name, err := strconv.Unquote(types.ExprString(call.Args[0])); err == nil {
				table = name
			}
		}
		return true
	})
	return table, isGORM
}
