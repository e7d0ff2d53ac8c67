package api

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"example.com/sluice/handlers/internal/openapi"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

// maxQueryParameters is below the number at which net/url drops them all.
const maxQueryParameters = 5000

// checkQuery refuses whatever a handler would pass over in silence: a misspelt filter would
// list everyone, and a misspelt option would do the default. The OpenAPI document says what a route takes.
func checkQuery(r route.Route, query string) error {
	if query == "" {
		return nil
	}
	if strings.Count(query, "&") >= maxQueryParameters {
		return models.Invalid("", "The query has more than %d parameters.", maxQueryParameters)
	}
	taken, err := openapi.QueryParameters(r.Method, r.Path)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		written, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(written)
		shown := models.Storable(cmp.Or(name, written), maxQuotedLength)
		if _, err := url.ParseQuery(pair); err != nil {
			return models.Invalid(shown, "The query parameter %q cannot be read. Write a percent sign as %%25, and a semicolon as %%3B.", shown)
		}
		at := slices.IndexFunc(taken, func(p openapi.QueryParameter) bool { return p.Name == name })
		if at < 0 {
			return unknownParameter(shown, taken)
		}
		if seen[name] && !taken[at].Repeats {
			return models.Invalid(name, "The query parameter %q is given more than once, and takes one value.", name)
		}
		seen[name] = true
	}
	return nil
}

func unknownParameter(name string, taken []openapi.QueryParameter) error {
	if len(taken) == 0 {
		return models.Invalid(name, "This route has no query parameter %q. It takes none.", name)
	}
	names := make([]string, len(taken))
	for i, p := range taken {
		names[i] = p.Name
	}
	return models.Invalid(name, "This route has no query parameter %q. It takes: %s.", name, strings.Join(names, ", "))
}
