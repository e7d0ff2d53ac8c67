package main

import (
	"fmt"
	"runtime/debug"
)

// version is set by the Makefile.
var version string

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("sluice", currentVersion())
	return err
}

// currentVersion falls back on what `go build` and `go install` record.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
