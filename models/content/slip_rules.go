package content

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/sluice/models"
)

// slipRule finds a way of writing that other programs understand and Telegram does not.
type slipRule struct {
	kind    SlipKind
	pattern *regexp.Regexp
	// joins reports whether a character beside the match makes it part of a word or a sum. It may be nil.
	joins func(rune) bool
	// meant respells a match, given with its groups. It is empty if that was no slip after all.
	meant func(groups []string) string
}

var placeholderRules = []slipRule{
	{kind: SlipPlaceholder, meant: meantPlaceholder, pattern: regexp.MustCompile(
		`(?i)\$?\{ *(` + personsNames + `|` + strings.Join(builtInNames(), "|") + `|(?:` + regexp.QuoteMeta(models.AttributePrefix) + `|` + regexp.QuoteMeta(RowPrefix) + `)` + models.AttributeNamePattern + `) *(\|[^{}\n]*)?\}\}?`)},
	{kind: SlipPlaceholder, meant: meantPlaceholder, pattern: regexp.MustCompile(`(?i)%(` + personsNames + `)()%`)},
	{kind: SlipPlaceholder, meant: meantPlaceholder, pattern: regexp.MustCompile(`(?i)\[(` + personsNames + `)()\]`)},
	{kind: SlipPlaceholder, meant: meantPlaceholder, pattern: regexp.MustCompile(`(?i)\*\|(fname|lname)()\|\*`)},
}

const personsNames = `(?:first|last|user)[_ ]?name|name`

var (
	textRules = slices.Concat(placeholderRules, []slipRule{
		{kind: SlipMarkdown, pattern: regexp.MustCompile("(?s)```(?:[\\w+#-]*\n)?(.+?)\n?```"), meant: within("pre")},
		{kind: SlipMarkdown, pattern: regexp.MustCompile("`([^`\n]+)`"), joins: inWord, meant: within("code")},
		{kind: SlipMarkdown, pattern: regexp.MustCompile(`\[([^\[\]\n]+)\]\(((?:[^\s()]|\([^\s()]*\))+)(?: +(?:"|&quot;).*?(?:"|&quot;))?\)`), meant: func(g []string) string { return link(g[2], g[1]) }},
		{kind: SlipMarkdown, pattern: regexp.MustCompile(`(?m)^#{2,6} +(\S.*)$|\A# +(\pL.*)`), meant: func(g []string) string { return "<b>" + g[1] + g[2] + "</b>" }},
		{kind: SlipMarkdown, pattern: between("***"), joins: unicode.IsDigit, meant: func(g []string) string { return "<b><i>" + g[1] + "</i></b>" }},
		{kind: SlipMarkdown, pattern: between("**"), joins: unicode.IsDigit, meant: within("b")},
		{kind: SlipMarkdown, pattern: between("__"), joins: inWord, meant: within("i")},
		{kind: SlipMarkdown, pattern: between("~~"), meant: within("s")},
		{kind: SlipMarkdown, pattern: between("||"), joins: inWord, meant: within("tg-spoiler")},
		{kind: SlipMarkdown, pattern: between("*"), joins: inWord, meant: within("i")},
		{kind: SlipMarkdown, pattern: between("_"), joins: inWord, meant: within("i")},

		// The formatted view escapes the tags and entities that are typed into it.
		{kind: SlipHTML, pattern: regexp.MustCompile(`&(amp;)?(#?\w+;)`), meant: meantEntity},
		{kind: SlipHTML, pattern: regexp.MustCompile(`(?i)&lt;br ?/?&gt;\n?`), meant: func([]string) string { return "\n" }},
		{kind: SlipHTML, pattern: regexp.MustCompile(`&lt;a href=(?:"|&quot;)(\S+?)(?:"|&quot;)&gt;(.+?)&lt;/a&gt;`), meant: func(g []string) string { return link(g[1], g[2]) }},
	}, typedTags("b", "strong", "i", "em", "u", "s", "code", "tg-spoiler"))

	// A label has no formats, so its marks just go.
	labelRules = slices.Concat(placeholderRules, []slipRule{
		{kind: SlipMarkdown, pattern: between("**"), joins: unicode.IsDigit, meant: func(g []string) string { return g[1] }},
		{kind: SlipHTML, pattern: regexp.MustCompile(`&[a-zA-Z]+;`), meant: func(g []string) string { return character(g[0]) }},
	})
)

// between matches words that stand tight between two of a mark.
func between(mark string) *regexp.Regexp {
	edge, quoted := `[^\s`+regexp.QuoteMeta(mark[:1])+`]`, regexp.QuoteMeta(mark)
	return regexp.MustCompile(quoted + `(` + edge + `(?:.*?` + edge + `)??)` + quoted)
}

func typedTags(names ...string) (rules []slipRule) {
	for _, name := range names {
		rules = append(rules, slipRule{kind: SlipHTML, pattern: regexp.MustCompile(`(?s)&lt;` + name + `&gt;(.+?)&lt;/` + name + `&gt;`), meant: within(name)})
	}
	return rules
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`_*@#\/`, r)
}

func within(tag string) func([]string) string {
	return func(g []string) string { return "<" + tag + ">" + g[1] + "</" + tag + ">" }
}

var wholeCell = regexp.MustCompile(`^\{\{` + regexp.QuoteMeta(RowPrefix) + `[^{}]+\}\}$`)

// link spells out an email address or a phone number, which Telegram cannot link to but makes tappable.
func link(address, words string) string {
	if scheme, plain, _ := strings.Cut(address, ":"); scheme == "mailto" || scheme == "tel" {
		if plain, _, _ = strings.Cut(plain, "?"); plain == words {
			return words
		}
		return words + " (" + plain + ")"
	}
	if _, ok := linkAddress(address); !ok && !wholeCell.MatchString(address) {
		return ""
	}
	return `<a href="` + strings.ReplaceAll(address, `"`, "&quot;") + `">` + words + "</a>"
}

func meantPlaceholder(g []string) string {
	name := strings.ToLower(g[1])
	if strings.HasPrefix(name, models.AttributePrefix) {
		return "{{" + models.AttributePrefix + g[1][len(models.AttributePrefix):] + g[2] + "}}"
	}
	for start, meant := range map[string]string{"first": "first_name", "fname": "first_name", "name": "first_name", "last": "last_name", "lname": "last_name", "user": "username"} {
		if strings.HasPrefix(name, start) {
			return "{{" + meant + g[2] + "}}"
		}
	}
	return "{{" + name + g[2] + "}}"
}

func meantEntity(g []string) string {
	entity := "&" + g[2]
	switch _, size := decodeEntity(entity); {
	case size < len(entity):
		return Escape(character(entity))
	case g[1] == "":
		return "" // Telegram reads this one.
	}
	return entity
}

// character is what a browser shows for an entity, and empty if it knows none of that name.
func character(entity string) string {
	if shown := html.UnescapeString(entity); utf8.RuneCountInString(shown) == 1 {
		return shown
	}
	return ""
}

// ruleMatch is a stretch of a text, and what was meant there.
type ruleMatch struct {
	kind       SlipKind
	start, end int
	meant      string
}

var (
	// Code and placeholders are meant as they stand.
	verbatim = regexp.MustCompile(`(?is)<pre\b.*?</pre>|<code\b.*?</code>|(?:\{|&#123;)\{[^\n]*?\}\}`)
	tags     = regexp.MustCompile(`<[^<>]*>`)
	webLinks = regexp.MustCompile(`\w+://\S+`)
)

func blankOut(text string) string { return strings.Repeat("\x01", len(text)) }

// findMatches returns the outermost matches, in order. What each means has its inner ones mended too.
func findMatches(written string, rules []slipRule) []ruleMatch {
	var found []ruleMatch
	for _, m := range outermostMatches(written, rules) {
		// Each round mends one more level, as in **[{name}](https://example.com)**.
		for range 3 {
			for _, inner := range slices.Backward(outermostMatches(m.meant, rules)) {
				m.meant = m.meant[:inner.start] + inner.meant + m.meant[inner.end:]
			}
		}
		found = append(found, m)
	}
	return found
}

func outermostMatches(written string, rules []slipRule) []ruleMatch {
	// A placeholder can stand in a link's address too; the other rules only in words.
	all := verbatim.ReplaceAllStringFunc(written, blankOut)
	words := webLinks.ReplaceAllStringFunc(tags.ReplaceAllStringFunc(all, blankOut), strings.NewReplacer("_", "-").Replace)
	var matches []ruleMatch
	for _, rule := range rules {
		searched := words
		if rule.kind == SlipPlaceholder {
			searched = all
		}
		for _, at := range rule.pattern.FindAllStringSubmatchIndex(searched, -1) {
			if meant := rule.read(written, at); meant != "" {
				matches = append(matches, ruleMatch{kind: rule.kind, start: at[0], end: at[1], meant: meant})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b ruleMatch) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var outermost []ruleMatch
	for _, m := range matches {
		if len(outermost) < maxFormats && (len(outermost) == 0 || m.start >= outermost[len(outermost)-1].end) {
			outermost = append(outermost, m)
		}
	}
	return outermost
}

// read returns what a match means, or nothing if it is part of something else or would cross a tag.
func (rule slipRule) read(written string, at []int) string {
	before, _ := utf8.DecodeLastRuneInString(written[:at[0]])
	after, _ := utf8.DecodeRuneInString(written[at[1]:])
	if rule.joins != nil && (rule.joins(before) || rule.joins(after)) {
		return ""
	}
	groups := make([]string, len(at)/2)
	for i := range groups {
		if at[2*i] >= 0 {
			groups[i] = written[at[2*i]:at[2*i+1]]
		}
	}
	meant := rule.meant(groups)
	if _, err := Parse(meant); err != nil && rule.kind == SlipMarkdown {
		return ""
	}
	return meant
}
