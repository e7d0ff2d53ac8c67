package apptest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/api"
	"example.com/sluice/handlers/internal/openapi"
)

type contract struct {
	document *openapi3.T
	router   routers.Router
}

var loadContract = sync.OnceValues(func() (c contract, err error) {
	text, err := openapi.JSON()
	if err != nil {
		return c, err
	}
	if c.document, err = openapi3.NewLoader().LoadFromData(text); err != nil {
		return c, err
	}
	c.router, err = gorillamux.NewRouter(c.document)
	return c, err
})

// conforms holds an answer of the API to the document, and the request too if
// Sluice accepted it: tests send bad ones on purpose. sent is its JSON body.
func (a *App) conforms(request *http.Request, sent []byte, answer Answer) error {
	if path := request.URL.Path; !strings.HasPrefix(path, api.Prefix+"/") || strings.HasPrefix(path, api.Prefix+"/openapi.") {
		return nil
	}
	c, err := loadContract()
	if err != nil {
		return err
	}
	accepted := answer.Status < http.StatusMultipleChoices
	route, parameters, err := c.router.FindRoute(request)
	if err != nil {
		if accepted {
			return err
		}
		return nil
	}
	replay := request.Clone(request.Context())
	// Sluice forgives a byte order mark, and the validator does not.
	replay.Body, replay.GetBody = io.NopCloser(bytes.NewReader(bytes.TrimPrefix(sent, []byte("\uFEFF")))), nil
	input := &openapi3filter.RequestValidationInput{Request: replay, PathParams: parameters, Route: route, Options: &openapi3filter.Options{
		AuthenticationFunc:    openapi3filter.NoopAuthenticationFunc,
		IncludeResponseStatus: true,
		SkipSettingDefaults:   true,
		MultiError:            true,
		ExcludeRequestBody:    len(sent) == 0, // It was left out, or is a file, which has no schema.
	}}
	if accepted {
		a.succeeded.Store(route.Operation.OperationID, true)
		if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
			return fmt.Errorf("the request: %w", err)
		}
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Options: input.Options,
		Status: answer.Status, Header: answer.Header, Body: io.NopCloser(strings.NewReader(answer.Body)),
	})
}

// Unexercised lists the API's operations that have not yet answered with a success.
func (a *App) Unexercised() (ids []string) {
	c, err := loadContract()
	require.NoError(a.t, err)
	for _, item := range c.document.Paths.Map() {
		for _, operation := range item.Operations() {
			if _, done := a.succeeded.Load(operation.OperationID); !done {
				ids = append(ids, operation.OperationID)
			}
		}
	}
	slices.Sort(ids)
	return ids
}
