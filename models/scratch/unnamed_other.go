//go:build !linux

package scratch

import "errors"

func newUnnamedFile(string) (pendingFile, error) { return pendingFile{}, errors.ErrUnsupported }
