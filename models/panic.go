package models

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrPanic marks an error that CatchPanic made. Its text holds the stack, so it is for the log and not for people.
var ErrPanic = errors.New("panic")

// CatchPanic runs work, and returns a panic in it as an error. A bug that one
// bot, update or file meets must not end the process for all the others.
func CatchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack())
		}
	}()
	return work()
}
