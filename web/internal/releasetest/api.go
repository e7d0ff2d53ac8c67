package releasetest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// apiComparison follows each released operation down to its fields. It compares what travels,
// so a schema may be renamed, split or shared without a step.
type apiComparison struct {
	changes []change
	// open holds the schemas being compared, since one may contain itself.
	open map[[2]*openapi3.Schema]bool
}

type operation struct {
	*openapi3.Operation
	parameters map[string]*openapi3.Parameter
	address    string
}

func compareAPIs(released, current []byte) ([]change, error) {
	was, releasedErr := readOperations(released)
	is, currentErr := readOperations(current)
	if err := errors.Join(releasedErr, currentErr); err != nil {
		return nil, err
	}
	c := apiComparison{open: map[[2]*openapi3.Schema]bool{}}
	for name := range was {
		if _, ok := is[name]; !ok {
			c.add(removed([]string{name}))
			continue
		}
		c.operation(name, was[name], is[name])
	}
	return c.changes, nil
}

func readOperations(text []byte) (map[string]operation, error) {
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	base, err := document.Servers.BasePath()
	if err != nil {
		return nil, err
	}
	operations := map[string]operation{}
	for path, item := range document.Paths.Map() {
		for method, described := range item.Operations() {
			parameters := map[string]*openapi3.Parameter{}
			for _, parameter := range slices.Concat(item.Parameters, described.Parameters) {
				parameters[parameter.Value.In+" "+parameter.Value.Name] = parameter.Value
			}
			operations[method+" "+path] = operation{Operation: described, parameters: parameters, address: base + path}
		}
	}
	return operations, nil
}

func (c *apiComparison) add(found change) { c.changes = append(c.changes, found) }

func (c *apiComparison) same(names []string, aspect string, was, is string) {
	if was != is {
		c.add(changed(names, aspect, was, is))
	}
}

func (c *apiComparison) operation(name string, was, is operation) {
	names := []string{name}
	c.same(names, "address", was.address, is.address)
	c.same(names, "role", fmt.Sprint(was.Extensions["x-role"]), fmt.Sprint(is.Extensions["x-role"]))
	c.parameters(name, was.parameters, is.parameters)

	wasBody, isBody := was.body(), is.body()
	if isBody.Required && !wasBody.Required {
		c.add(became(names, "body is required"))
	}
	c.content(name, request, wasBody.Content, isBody.Content)

	for status, answer := range was.Responses.Map() {
		if now := is.Responses.Value(status); now != nil {
			c.content(name, response, answer.Value.Content, now.Value.Content)
		} else {
			c.add(removed([]string{name, status}))
		}
	}
}

func (o operation) body() *openapi3.RequestBody {
	if o.RequestBody == nil {
		return &openapi3.RequestBody{}
	}
	return o.RequestBody.Value
}

func (c *apiComparison) parameters(operation string, released, current map[string]*openapi3.Parameter) {
	for key, is := range current {
		if was := released[key]; is.Required && (was == nil || !was.Required) {
			c.add(became([]string{operation, is.Name}, "required"))
		}
	}
	for key, was := range released {
		at := place{operation: operation, path: was.Name}
		if is := current[key]; is != nil {
			c.statedDefault(at, was.Description, is.Description)
			c.schema(at, request, was.Schema, is.Schema)
		} else {
			c.add(removed(at.names()))
		}
	}
}

func (c *apiComparison) content(operation string, way direction, released, current openapi3.Content) {
	for mediaType, was := range released {
		if is := current[mediaType]; is != nil {
			c.schema(place{operation: operation}, way, was.Schema, is.Schema)
		} else {
			c.add(removed([]string{operation, mediaType}))
		}
	}
}

var defaultSentence = regexp.MustCompile(`[^.]*\bby default`)

// statedDefault compares words, since the document gives most defaults as "30 by default".
func (c *apiComparison) statedDefault(at place, released, current string) {
	if was := strings.TrimSpace(defaultSentence.FindString(released)); was != "" {
		c.same(at.names(), "default", was, strings.TrimSpace(defaultSentence.FindString(current)))
	}
}
