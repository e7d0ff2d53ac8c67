package route

import (
	"context"
	"errors"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Problem is an error as a client may see it: an RFC 9457 document.
type Problem struct {
	Type   string    `json:"type"`
	Title  string    `json:"title"`
	Status int       `json:"status"`
	Detail i18n.Text `json:"detail"`
	// Field names the input at fault, if one is.
	Field     string `json:"field,omitempty"`
	RequestID string `json:"request_id"`
}

var statusByCode = map[models.Code]int{
	models.CodeUnauthorized: http.StatusUnauthorized,
	models.CodeForbidden:    http.StatusForbidden,
	models.CodeNotFound:     http.StatusNotFound,
	models.CodeConflict:     http.StatusConflict,
	models.CodeTooLarge:     http.StatusRequestEntityTooLarge,
	models.CodeInvalid:      http.StatusUnprocessableEntity,
	models.CodeThrottled:    http.StatusTooManyRequests,
	models.CodeUnavailable:  http.StatusServiceUnavailable,
}

// Explain turns any error into a problem. Of a fault it tells nothing but the request's id.
func Explain(c echo.Context, err error) Problem {
	problem := Problem{Type: "about:blank", RequestID: c.Response().Header().Get(echo.HeaderXRequestID)}
	problem.Status, problem.Detail = classify(err)
	problem.Title = http.StatusText(problem.Status)
	if refusal, ok := errors.AsType[*models.Error](err); ok {
		problem.Field = refusal.Field
	}
	return problem
}

func classify(err error) (status int, detail i18n.Text) {
	if refusal, ok := errors.AsType[*models.Error](err); ok {
		return statusByCode[refusal.Code], refusal.Message
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge, i18n.T("The request's body is larger than the limit of %s.", size(tooLarge.Limit))
	}
	if outage := models.OutageOf(err); outage != "" {
		return http.StatusServiceUnavailable, outage.Explain()
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return http.StatusNotFound, i18n.T("There is nothing at this address.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return http.StatusMethodNotAllowed, i18n.T("This address does not take that method.")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return http.StatusServiceUnavailable, i18n.T("This took too long and was stopped. Check whether it took effect before you try again.")
	}
	return http.StatusInternalServerError, i18n.T("Something went wrong in Sluice. Its log has the cause, under this request's id.")
}

func size(bytes int64) i18n.Text {
	if bytes >= 1<<20 {
		return i18n.T("%.4g MiB", float64(bytes)/(1<<20))
	}
	return i18n.T("%.4g KiB", float64(bytes)/(1<<10))
}
