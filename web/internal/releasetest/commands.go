package releasetest

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

const settingPrefix = "SLUICE_"

// DescribeCommands lists every command with its flags. A flag that has a variable is a setting, and goes by that name.
func DescribeCommands(app *kong.Application) ([]byte, error) {
	commands := outline{}
	for _, command := range app.Leaves(false) {
		flags := outline{}
		var required []string
		for _, flag := range slices.Concat(command.AllFlags(false)...) {
			name := "--" + flag.Name
			if flag.Required {
				required = append(required, name)
			}
			described := describeValue(flag.Value)
			if len(flag.Envs) > 0 {
				described.Facts["flag"], name = name, flag.Envs[0]
			}
			flags[name] = described
		}
		slices.Sort(required)
		var arguments []string
		for _, argument := range command.Positional {
			if argument.Required {
				arguments = append(arguments, argument.Name)
			}
			flags[strings.ToUpper(argument.Name)] = describeValue(argument)
		}
		commands[command.FullPath()] = entry{Facts: map[string]string{"required": strings.Join(append(required, arguments...), " ")}, Parts: flags}
	}
	return commands.encode()
}

func describeValue(value *kong.Value) entry {
	// The kind, since the name of a Go type is no promise.
	kind := value.Target.Kind().String()
	if value.Target.Type() == reflect.TypeFor[time.Duration]() {
		kind = "duration"
	}
	described := entry{Facts: map[string]string{"type": kind, "default": value.Default}, Parts: outline{}}
	if value.Enum != "" {
		for _, choice := range value.EnumSlice() {
			described.Parts[choice] = entry{}
		}
	}
	return described
}
