package simulator

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
)

const (
	maxRequestBytes = 512 << 20 // An album of ten of the largest files fits.
	maxFieldBytes   = 1 << 20
	maxParts        = 100
)

var errTooLarge = errors.New("request too large")

// request holds a call's parameters, whichever way they were encoded.
type request struct {
	ctx     context.Context
	method  string
	fields  map[string]string
	uploads map[string]upload
}

// upload is what is kept of a file.
type upload struct {
	name   string
	size   int64
	sha256 string
}

func readRequest(w http.ResponseWriter, r *http.Request) (*request, *apiError) {
	req := &request{ctx: r.Context(), fields: map[string]string{}}
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	var err error
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind {
	case "multipart/form-data":
		err = req.readMultipart(r)
	case "application/json":
		err = req.readJSON(http.MaxBytesReader(w, r.Body, maxFieldBytes))
	default:
		r.Body = http.MaxBytesReader(w, r.Body, maxFieldBytes)
	}
	if err == nil {
		err = r.ParseForm()
	}
	if err == nil {
		// net/http notices that a client has left only once the body is read to its end.
		_, err = io.Copy(io.Discard, r.Body)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || errors.Is(err, errTooLarge) {
		return nil, entityTooLarge()
	}
	if err != nil {
		return nil, badRequest("can't read the request: " + err.Error())
	}
	for name, values := range r.Form {
		req.fields[name] = values[0]
	}
	return req, nil
}

func entityTooLarge() *apiError {
	return &apiError{Code: http.StatusRequestEntityTooLarge, Description: "Request Entity Too Large"}
}

func (r *request) readMultipart(source *http.Request) error {
	parts, err := source.MultipartReader()
	if err != nil {
		return err
	}
	for range maxParts {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a body that was cut off.
			return nil
		}
		if err != nil {
			return err
		}
		if name := part.FileName(); name != "" {
			err = r.readUpload(part.FormName(), name, part)
		} else {
			err = r.readField(part.FormName(), part)
		}
		if err != nil {
			return err
		}
	}
	return errTooLarge
}

func (r *request) readField(field string, part io.Reader) error {
	value, err := io.ReadAll(io.LimitReader(part, maxFieldBytes+1))
	if len(value) > maxFieldBytes {
		return errTooLarge
	}
	r.fields[field] = string(value)
	return err
}

func (r *request) readUpload(field, name string, part io.Reader) error {
	hash := sha256.New()
	size, err := io.Copy(hash, part)
	if r.uploads == nil {
		r.uploads = map[string]upload{}
	}
	r.uploads[field] = upload{name: name, size: size, sha256: hex.EncodeToString(hash.Sum(nil))}
	return err
}

func (r *request) readJSON(body io.Reader) error {
	var values map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&values); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for name, value := range values {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		r.fields[name] = text
	}
	return nil
}

// number reads a missing or malformed field as 0.
func (r *request) number(name string) int64 {
	if n, err := strconv.ParseInt(r.fields[name], 10, 64); err == nil {
		return n
	}
	return 0
}

func (r *request) flag(name string) bool {
	on, _ := strconv.ParseBool(r.fields[name])
	return on
}

// object decodes a JSON field, leaving target alone if the field is missing.
func (r *request) object(name string, target any) *apiError {
	if value := r.fields[name]; value != "" && json.Unmarshal([]byte(value), target) != nil {
		return badRequest("can't parse " + name + " JSON object")
	}
	return nil
}
