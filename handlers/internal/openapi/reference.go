package openapi

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/sluice/views/apidocs"
)

// Reference returns the document as its page shows it.
func Reference() (page apidocs.Props, err error) {
	document, err := decode[outline]()
	if err != nil {
		return page, err
	}
	page.Title, page.Introduction = document.Info.Title, strings.Split(document.Info.Description, "\n\n")
	for _, failure := range document.Components.Responses {
		page.Introduction = append(page.Introduction, failure.key+": "+failure.value.Description)
	}
	operations := document.operationsByTag()
	for _, tag := range document.Tags {
		page.Subjects = append(page.Subjects, apidocs.Subject{Name: tag.Name, Description: tag.Description, Operations: operations[tag.Name]})
	}
	for _, named := range document.Components.Schemas {
		page.Schemas = append(page.Schemas, apidocs.Schema{Name: named.key, Description: named.value.Description, Shape: named.value.shape()})
	}
	slices.SortFunc(page.Schemas, func(a, b apidocs.Schema) int { return cmp.Compare(a.Name, b.Name) })
	return page, nil
}

func (d outline) operationsByTag() map[string][]apidocs.Operation {
	byTag := map[string][]apidocs.Operation{}
	for _, at := range d.Paths {
		for _, method := range at.value.operations() {
			op := method.value
			success := op.Responses[0]
			shown := apidocs.Operation{
				ID: op.ID, Method: method.key, Path: at.key, Role: op.Role, Summary: op.Summary, Description: op.Description,
				Parameters: parameterFields(d.parametersOf(at.value, op)),
				Status:     success.key, Answer: d.shape(success.value),
			}
			if op.RequestBody != nil {
				shown.Body, shown.BodyOptional = d.shape(*op.RequestBody), !op.RequestBody.Required
			}
			byTag[op.Tags[0]] = append(byTag[op.Tags[0]], shown)
		}
	}
	return byTag
}

func parameterFields(list []parameter) (fields []apidocs.Field) {
	for _, p := range list {
		kind := append(p.Schema.words(), apidocs.Word{Text: ", in the " + p.In})
		fields = append(fields, apidocs.Field{Name: p.Name, Type: kind, Optional: !p.Required, Description: p.Description})
	}
	return fields
}

// shape spells out a named schema in place, which saves the reader a jump.
func (d outline) shape(b body) apidocs.Shape {
	var mediaTypes []string
	for _, media := range b.Content {
		s := media.value.Schema
		if s == nil {
			mediaTypes = append(mediaTypes, media.key)
			continue
		}
		if i := slices.IndexFunc(d.Components.Schemas, func(named entry[schema]) bool { return named.key == path.Base(s.Ref) }); i >= 0 {
			s = &d.Components.Schemas[i].value
		}
		return s.shape()
	}
	if mediaTypes == nil {
		return apidocs.Shape{Type: []apidocs.Word{{Text: "No body"}}}
	}
	return apidocs.Shape{Type: []apidocs.Word{{Text: "The bytes of a file (" + strings.Join(mediaTypes, " or ") + ")"}}}
}

func (s schema) shape() (shape apidocs.Shape) {
	for _, property := range s.Properties {
		shape.Fields = append(shape.Fields, apidocs.Field{
			Name: property.key, Type: property.value.words(),
			Optional: !slices.Contains(s.Required, property.key), Description: property.value.Description,
		})
	}
	if shape.Fields == nil {
		shape.Type = s.words()
	}
	return shape
}

// words name a type, such as "list of Topic".
func (s schema) words() (words []apidocs.Word) {
	var values schema
	switch {
	case s.Ref != "":
		return []apidocs.Word{{Text: path.Base(s.Ref), IsSchema: true}}
	case s.Items != nil:
		return append([]apidocs.Word{{Text: "list of "}}, s.Items.words()...)
	case s.AdditionalProperties.Kind == yaml.MappingNode && s.AdditionalProperties.Decode(&values) == nil:
		return append([]apidocs.Word{{Text: "map of "}}, values.words()...)
	case s.AnyOf != nil:
		for _, choice := range s.AnyOf {
			words = append(append(words, apidocs.Word{Text: " or "}), choice.words()...)
		}
		return words[1:]
	case s.Enum != nil:
		quoted := make([]string, len(s.Enum))
		for i, value := range s.Enum {
			quoted[i] = strconv.Quote(value)
		}
		return []apidocs.Word{{Text: strings.Join(quoted, ", ")}}
	}
	var names []string
	if s.Type.Decode(&names) != nil {
		names = []string{s.Type.Value}
	}
	if s.Format == "date-time" {
		names[0] = "time"
	}
	return []apidocs.Word{{Text: strings.Join(names, " or ")}}
}
