package openapi

import (
	"regexp"
	"sync"
)

// QueryParameter is a name that an operation takes in its query.
type QueryParameter struct {
	Name string
	// Repeats is set for an array, whose values each come as a parameter of that name.
	Repeats bool
}

var pathVariable = regexp.MustCompile(`\{(\w+)\}`)

// Only this much of the document stays in memory.
var queryParameters = sync.OnceValues(func() (map[string][]QueryParameter, error) {
	document, err := decode[outline]()
	if err != nil {
		return nil, err
	}
	byRoute := map[string][]QueryParameter{}
	for _, at := range document.Paths {
		for _, method := range at.value.operations() {
			route := method.key + " " + pathVariable.ReplaceAllString(at.key, ":$1")
			for _, p := range document.parametersOf(at.value, method.value) {
				if p.In == "query" {
					byRoute[route] = append(byRoute[route], QueryParameter{Name: p.Name, Repeats: p.Schema.Type.Value == "array"})
				}
			}
		}
	}
	return byRoute, nil
})

// QueryParameters returns what an operation takes in its query. The path is as the route table writes it, such as /bots/:bot.
func QueryParameters(method, path string) ([]QueryParameter, error) {
	byRoute, err := queryParameters()
	return byRoute[method+" "+path], err
}
