package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

func TestAChatIDIsTakenAsPeopleTypeIt(t *testing.T) {
	parse := func(flags string) (chatID, error) {
		var given commands
		_, err := kong.Must(&given).Parse(strings.Fields("doctor --live " + flags))
		return given.Doctor.Chat, err
	}
	for flags, want := range map[string]chatID{"--chat -100123 --bot 1": -100123, "--bot 1 --chat=-100123": -100123, "--bot 1 --chat 42": 42} {
		got, err := parse(flags)
		require.NoError(t, err, flags)
		require.Equal(t, want, got, flags)
	}
	for _, flags := range []string{"--chat --bot 1", "--bot 1 --chat", "--bot 1 --chat @dana"} {
		_, err := parse(flags)
		require.ErrorContains(t, err, "expected a chat id", flags)
	}
}
