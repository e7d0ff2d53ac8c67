package openapi

import (
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
)

// outline is as much of the document as the reference page shows.
type outline struct {
	Info       struct{ Title, Description string }
	Tags       []struct{ Name, Description string }
	Paths      ordered[pathItem]
	Components struct {
		Parameters map[string]parameter
		Responses  ordered[body]
		Schemas    ordered[schema]
	}
}

type pathItem struct {
	Parameters                    []parameter
	Get, Post, Put, Patch, Delete *operation
}

// operations has those that the path offers, by method.
func (p pathItem) operations() ordered[*operation] {
	all := ordered[*operation]{{"GET", p.Get}, {"POST", p.Post}, {"PUT", p.Put}, {"PATCH", p.Patch}, {"DELETE", p.Delete}}
	return slices.DeleteFunc(all, func(method entry[*operation]) bool { return method.value == nil })
}

// parametersOf returns the path's parameters and the operation's own, with references followed.
func (d outline) parametersOf(item pathItem, op *operation) []parameter {
	all := slices.Concat(item.Parameters, op.Parameters)
	for i, p := range all {
		if p.Ref != "" {
			all[i] = d.Components.Parameters[path.Base(p.Ref)]
		}
	}
	return all
}

type operation struct {
	ID                   string `yaml:"operationId"`
	Role                 string `yaml:"x-role"`
	Tags                 []string
	Summary, Description string
	Parameters           []parameter
	RequestBody          *body `yaml:"requestBody"`
	Responses            ordered[body]
}

type parameter struct {
	Ref                   string `yaml:"$ref"`
	Name, In, Description string
	Required              bool
	Schema                schema
}

// body is a request's or a response's.
type body struct {
	Description string
	Required    bool
	Content     ordered[struct{ Schema *schema }]
}

type schema struct {
	Ref                 string `yaml:"$ref"`
	Format, Description string
	// Type is one name or a list of them.
	Type           yaml.Node
	Enum, Required []string
	Items          *schema
	AnyOf          []schema `yaml:"anyOf"`
	Properties     ordered[schema]
	// AdditionalProperties is false or a schema.
	AdditionalProperties yaml.Node `yaml:"additionalProperties"`
}

// ordered is a mapping that keeps the order it was written in.
type ordered[T any] []entry[T]

type entry[T any] struct {
	key   string
	value T
}

func (o *ordered[T]) UnmarshalYAML(mapping *yaml.Node) error {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		next := entry[T]{key: mapping.Content[i].Value}
		if err := mapping.Content[i+1].Decode(&next.value); err != nil {
			return err
		}
		*o = append(*o, next)
	}
	return nil
}
