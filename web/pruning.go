package web

import (
	"context"
	"log/slog"
	"time"

	"example.com/sluice/models/retention"
	"example.com/sluice/sender"
)

// pruneStepTimeout keeps a step within the time that a chore is allowed.
const pruneStepTimeout = time.Minute

func pruning(pruner *retention.Pruner, log *slog.Logger) sender.Chore {
	return sender.Chore{Name: "prune old rows", Every: 10 * time.Minute, Step: func(ctx context.Context) (more bool, err error) {
		step, cancel := context.WithTimeout(ctx, pruneStepTimeout)
		defer cancel()
		pruned, err := pruner.Prune(step)
		if pruned == (retention.Pruned{}) {
			return false, err
		}
		log.InfoContext(ctx, "pruned old rows", "deliveries", pruned.Deliveries, "updates", pruned.Updates, "flood_waits", pruned.FloodWaits, "import_rows", pruned.ImportRows,
			"sheet_rows", pruned.SheetRows, "draft_sheets", pruned.DraftSheets, "inbox_messages", pruned.InboxMessages)
		if step.Err() != nil {
			return true, nil
		}
		return false, err
	}}
}
