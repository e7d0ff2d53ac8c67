package releasetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// direction decides what breaks a client: a request may come to allow more, and a response to promise more.
type direction int

const (
	request direction = iota
	response
)

// place names a value: by its schema, as "Bot.rate", or else by its operation and its path there.
type place struct{ operation, path string }

func (p place) names() []string {
	return slices.DeleteFunc([]string{p.operation, p.path}, func(name string) bool { return name == "" })
}

func (p place) field(name string) place {
	p.path = strings.TrimPrefix(p.path+"."+name, ".")
	return p
}

func (p place) within(schema *openapi3.SchemaRef) place {
	if schema.Ref == "" {
		return p
	}
	return place{path: path.Base(schema.Ref)}
}

func (c *apiComparison) schema(at place, way direction, released, current *openapi3.SchemaRef) {
	if released == nil {
		return
	}
	if current == nil {
		current = openapi3.NewSchema().NewRef()
	}
	pair := [2]*openapi3.Schema{released.Value, current.Value}
	if c.open[pair] {
		return
	}
	c.open[pair] = true
	defer delete(c.open, pair)

	was, is := byType(released), byType(current)
	narrow, wide := was, is
	if way == response {
		narrow, wide = is, was
	}
	for kind := range narrow {
		if wide[kind] == nil && wide[anyType] == nil {
			c.add(changed(at.names(), "type", was.String(), is.String()))
		}
	}
	c.same(at.names(), "default", asJSON(released.Value.Default), asJSON(current.Value.Default))
	c.statedDefault(at, released.Value.Description, current.Value.Description)
	for kind, schema := range was {
		if is[kind] != nil {
			inner := at.within(released).within(schema)
			c.values(inner, way, schema.Value, is[kind].Value)
			c.fields(inner, way, schema.Value, is[kind].Value)
		}
	}
}

func (c *apiComparison) values(at place, way direction, was, is *openapi3.Schema) {
	c.same(at.names(), "format", was.Format, is.Format)
	if way == request {
		c.same(at.names(), "limit", limits(was), limits(is))
		if len(was.Enum) == 0 && len(is.Enum) > 0 {
			c.add(became(at.names(), "one of"))
		}
	}
	for _, value := range was.Enum {
		if len(is.Enum) > 0 && !slices.Contains(is.Enum, value) {
			c.add(removed(append(at.names(), fmt.Sprint(value))))
		}
	}
}

func (c *apiComparison) fields(at place, way direction, was, is *openapi3.Schema) {
	for name, field := range was.Properties {
		now := is.Properties[name]
		if now == nil {
			c.add(removed(at.field(name).names()))
			continue
		}
		if way == response && slices.Contains(was.Required, name) && !slices.Contains(is.Required, name) {
			c.add(became(at.field(name).names(), "optional"))
		}
		c.schema(at.field(name), way, field, now)
	}
	for _, name := range is.Required {
		if way == request && !slices.Contains(was.Required, name) {
			c.add(became(at.field(name).names(), "required"))
		}
	}
	c.schema(at, way, was.Items, is.Items)
	c.schema(at, way, was.AdditionalProperties.Schema, is.AdditionalProperties.Schema)
}

const anyType = "any"

// alternatives are the schemas that a value may have, by JSON type.
type alternatives map[string]*openapi3.SchemaRef

func byType(schema *openapi3.SchemaRef) alternatives {
	found := alternatives{}
	for _, kind := range schema.Value.Type.Slice() {
		found[kind] = schema
	}
	for _, choice := range slices.Concat(schema.Value.AnyOf, schema.Value.OneOf) {
		maps.Copy(found, byType(choice))
	}
	if len(found) == 0 {
		found[anyType] = schema
	}
	return found
}

func (a alternatives) String() string { return strings.Join(slices.Sorted(maps.Keys(a)), " or ") }

func limits(s *openapi3.Schema) string {
	return asJSON(&openapi3.Schema{
		Min: s.Min, Max: s.Max, MinLength: s.MinLength, MaxLength: s.MaxLength, MinItems: s.MinItems, MaxItems: s.MaxItems, Pattern: s.Pattern,
	})
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It was read from a document, so it encodes.
	return string(text)
}
