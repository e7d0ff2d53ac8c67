package main

import (
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"example.com/sluice/web/internal/releasetest"
)

func TestReleasedCommandsAndSettingsStayOrHaveAnUpgradeStep(t *testing.T) {
	described, err := releasetest.DescribeCommands(kong.Must(&commands{}, kong.Name("sluice")).Model)
	require.NoError(t, err)
	releasetest.Commands.Check(t, described)
}
