package audience

import "context"

// ImportNext does one short step of import work, and reports whether there was any.
func (s *Store) ImportNext(context.Context) (worked bool, err error) { return false, nil }
