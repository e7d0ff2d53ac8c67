// Package migrations embeds the schema. A released migration is never edited.
package migrations

import "embed"

// Files are the numbered SQL migrations.
//
//go:embed *.sql
var Files embed.FS
