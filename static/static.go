// Package static embeds the console's styles, scripts and images, and the sandbox's sheet.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

// Prefix is the path that assets are served under.
const Prefix = "/static/"

// Third-party files are in lib, since Go leaves a vendor folder out of a module's archive.
//
//go:embed *.css *.js *.svg *.csv lib
var files embed.FS

//go:embed lib/tabler-icons.json
var iconFile []byte

// The files are compiled in, so an error in reading them is a broken build.
var (
	versions = sync.OnceValue(func() map[string]string {
		sums := map[string]string{}
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := files.ReadFile(name)
			sum := sha256.Sum256(data)
			sums[name] = hex.EncodeToString(sum[:6])
			return err
		})
		if err != nil {
			panic(err)
		}
		return sums
	})
	icons = sync.OnceValue(func() (shapes map[string]string) {
		if err := json.Unmarshal(iconFile, &shapes); err != nil {
			panic(err)
		}
		return shapes
	})
)

// URL returns an address of the file that changes whenever the file does.
func URL(name string) (string, error) {
	version, ok := versions()[name]
	if !ok {
		return "", fmt.Errorf("no static file %q", name)
	}
	return Prefix + name + "?v=" + version, nil
}

// Icon returns the SVG shapes of a Tabler icon.
func Icon(name string) (string, error) {
	shapes, ok := icons()[name]
	if !ok {
		return "", fmt.Errorf("no icon %q in lib/tabler-icons.json", name)
	}
	return shapes, nil
}

// Serve answers a request for a file under Prefix.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Prefix)
	version, ok := versions()[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	// During an upgrade an old replica may be asked for a new file. Its answer must not be kept.
	if r.URL.Query().Get("v") == version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name) //nolint:gosec // The name is that of an embedded file, as checked above.
}
