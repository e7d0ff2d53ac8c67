//go:build !linux

package scratch

import "errors"

func newUnnamedDraft(string) (draft, error) { return draft{}, errors.ErrUnsupported }
