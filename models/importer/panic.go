package importer

import (
	"errors"

	"example.com/sluice/models"
)

// survive turns a panic into a refusal, which fails the import. As any other
// error, it would be met again at each try. The stack stays with it, for the log.
func survive(work func() error) error {
	err := models.CatchPanic(work)
	if errors.Is(err, models.ErrPanic) && models.CodeOf(err) == "" {
		return errors.Join(models.Invalid("file", "Something in this file set off a bug in Sluice. Save the list as CSV, import that, and please report the bug."), err)
	}
	return err
}
