package console

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"
)

// multipartBody has a field on each side of the files.
func multipartBody(t *testing.T, files ...string) []byte {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(t, form.SetBoundary("b"))
	require.NoError(t, form.WriteField("before", "1"))
	for _, content := range files {
		part, err := form.CreateFormFile("file", "made-up.txt")
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, form.WriteField("after", "2"))
	require.NoError(t, form.Close())
	return body.Bytes()
}

func receive(t *testing.T, body []byte) (files []string, err error) {
	t.Helper()
	// Only a form that is cut short is read to the end, where a broken connection gives this error.
	connection := io.MultiReader(bytes.NewReader(body), iotest.ErrReader(io.ErrUnexpectedEOF))
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", connection)
	request.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	err = withForm(func(c echo.Context) error {
		require.Equal(t, "12", c.FormValue("before")+c.Request().PostForm.Get("after"))
		for _, file := range uploads(c, "file") {
			content, err := io.ReadAll(file.data)
			require.NoError(t, err)
			files = append(files, string(content))
		}
		return nil
	})(echo.New().NewContext(request, httptest.NewRecorder()))
	return files, err
}

func TestFormKeepsSmallAndLargeFilesApart(t *testing.T) {
	t.Parallel()
	sent := []string{"small", strings.Repeat("a", formMemory), "", strings.Repeat("b", 2*formMemory), "last"}
	got, err := receive(t, multipartBody(t, sent...))
	require.NoError(t, err)
	require.Len(t, got, len(sent))
	for i := range sent {
		require.Zero(t, strings.Compare(sent[i], got[i]), "file %d", i)
	}
}

func TestFormThatIsCutShortAnywhereIsRefused(t *testing.T) {
	t.Parallel()
	whole := multipartBody(t, "small")
	for length := range len(whole) - len("\r\n") {
		_, err := receive(t, whole[:length])
		require.ErrorIs(t, err, errDamagedForm, "%q", whole[:length])
	}
}

func TestFormOfTooManyFieldsOrTooMuchTextIsRefused(t *testing.T) {
	t.Parallel()
	post := func(body string) error {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
		recorder := httptest.NewRecorder()
		// As on a route for files, whose own limit makes net/http drop its one for forms.
		request.Body = http.MaxBytesReader(recorder, request.Body, 1<<30)
		return withForm(func(echo.Context) error { return nil })(echo.New().NewContext(request, recorder))
	}
	require.NoError(t, post(strings.Repeat("a=&", maxFormFields-1)+"a="))
	require.ErrorIs(t, post(strings.Repeat("a=&", maxFormFields)+"a="), errManyFields)
	require.ErrorAs(t, post("a="+strings.Repeat("x", maxFieldBytes)), new(*http.MaxBytesError))
	_, err := receive(t, multipartBody(t, make([]string, maxFormFields)...))
	require.ErrorIs(t, err, errManyFields)
}

func TestOnlyALargeUploadNeedsTheTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	_, err := receive(t, multipartBody(t, "small"))
	require.NoError(t, err)
	_, err = receive(t, multipartBody(t, strings.Repeat("a", 2*formMemory)))
	require.ErrorContains(t, err, "TMPDIR")
}
