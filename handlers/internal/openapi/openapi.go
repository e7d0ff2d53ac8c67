// Package openapi holds the API's OpenAPI document. It is written by hand, a
// file for each subject, and put together for each request: few ask for it, so
// it is not worth memory in between.
package openapi

import (
	"embed"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

//go:embed openapi.yaml subjects
var sources embed.FS

// subjects are in the order of reading.
var subjects = []string{"bots", "subscribers", "targeting", "sources", "tags", "imports", "import_undo", "drafts", "content", "sheets", "sending", "answers", "reports", "inbox", "own_program", "admin", "standby", "sandbox"}

// YAML returns the whole document.
func YAML() ([]byte, error) {
	document, err := assemble()
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(document)
}

// JSON returns the whole document.
func JSON() ([]byte, error) {
	document, err := decode[map[string]any]()
	if err != nil {
		return nil, err
	}
	return json.Marshal(document)
}

func decode[T any]() (value T, err error) {
	document, err := assemble()
	if err == nil {
		err = document.Decode(&value)
	}
	return value, err
}

func assemble() (*yaml.Node, error) {
	document, err := parse("openapi.yaml")
	if err != nil {
		return nil, err
	}
	document.Content[0].HeadComment = ""
	for _, subject := range subjects {
		part, err := parse("subjects/" + subject + ".yaml")
		if err != nil {
			return nil, err
		}
		merge(document, part)
	}
	return document, nil
}

func parse(name string) (*yaml.Node, error) {
	text, err := sources.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("parse %s: %w", name, err)
	}
	return file.Content[0], nil
}

// merge adds part to whole: mappings key by key, and sequences at the end.
func merge(whole, part *yaml.Node) {
	if whole.Kind != yaml.MappingNode {
		whole.Content = append(whole.Content, part.Content...)
		return
	}
	known := map[string]*yaml.Node{}
	for i := 0; i < len(whole.Content); i += 2 {
		known[whole.Content[i].Value] = whole.Content[i+1]
	}
	for i := 0; i < len(part.Content); i += 2 {
		key, value := part.Content[i], part.Content[i+1]
		if existing, ok := known[key.Value]; ok {
			merge(existing, value)
		} else {
			whole.Content = append(whole.Content, key, value)
		}
	}
}
