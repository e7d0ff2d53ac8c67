package content

import (
	"cmp"
	"path"
	"strings"
)

// What Telegram keeps of a file's name, in code points.
const (
	maxStemLength      = 64
	maxExtensionLength = 16
	lostFromNames      = "&'\"?*:<>|`"
)

// completeName is never empty. Telegram takes an animation's format from its extension, so that must be right.
func (f File) completeName() string {
	name := cmp.Or(f.Name, string(f.Kind))
	_, format, _ := strings.Cut(f.ContentType, "/")
	if f.Kind == MediaDocument || strings.EqualFold(path.Ext(name), "."+format) || (f.Name != "" && f.Kind != MediaAnimation) {
		return name
	}
	return name + "." + format
}

// SentName is the name under which Telegram gets the file, and which it keeps as it is.
func (f File) SentName() string {
	name := f.completeName()
	extension := path.Ext(name)
	// Without a stem Telegram would take the extension for the name.
	stem := cmp.Or(keptOfName(strings.TrimSuffix(name, extension), maxStemLength), string(f.Kind))
	if extension = keptOfName(extension, maxExtensionLength); extension == "" {
		return stem
	}
	return stem + "." + extension
}

func keptOfName(part string, limit int) string {
	kept := []rune(strings.TrimLeft(withoutAny(part, lostFromNames), " ."))
	return strings.TrimRight(string(kept[:min(len(kept), limit)]), " .")
}

func withoutAny(text, unwanted string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(unwanted, r) {
			return -1
		}
		return r
	}, text)
}
