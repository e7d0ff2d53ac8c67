package releasetest

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// outline holds commands, settings or metrics by name.
type outline map[string]entry

type entry struct {
	// Facts may not change, such as a default.
	Facts map[string]string `json:"facts,omitempty"`
	// Parts may be added to, such as a command's flags.
	Parts outline `json:"parts,omitempty"`
}

func (o outline) encode() ([]byte, error) {
	text, err := json.MarshalIndent(o, "", "  ")
	return append(text, '\n'), err
}

func compareOutlines(released, current []byte) ([]change, error) {
	var was, is outline
	if err := errors.Join(json.Unmarshal(released, &was), json.Unmarshal(current, &is)); err != nil {
		return nil, err
	}
	return was.changes(is, nil), nil
}

func (o outline) changes(current outline, parents []string) (changes []change) {
	for name, was := range o {
		names := append(slices.Clip(parents), name)
		if strings.HasPrefix(name, settingPrefix) {
			names = []string{name} // Commands share settings, and one step serves for them all.
		}
		is, ok := current[name]
		if !ok {
			changes = append(changes, removed(names))
			continue
		}
		for aspect, fact := range was.Facts {
			if fact != is.Facts[aspect] {
				changes = append(changes, changed(names, aspect, fact, is.Facts[aspect]))
			}
		}
		changes = append(changes, was.Parts.changes(is.Parts, names)...)
	}
	return changes
}
