package content

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// compare looks for text that was left untranslated, and for buttons that another language has.
func (l *slipList) compare(c Content) {
	mine, original := c.Variants[l.language], c.Variants[c.DefaultLanguage]
	name, defaultName := models.LanguageName(l.language), models.LanguageName(c.DefaultLanguage)
	labels := mine.labels()
	if l.language != c.DefaultLanguage {
		// Two forms of one language rightly share most of their words.
		related := primaryTag(l.language) == primaryTag(c.DefaultLanguage)
		switch words, originals := wordsOf(mine.Text), wordsOf(original.Text); {
		case len(words) > 0 && slices.Equal(words, originals), !related && mostlyAmong(words, originals):
			l.add(SlipUntranslated, mine.Text, i18n.T("%s still holds the %s text.", name, defaultName))
		case models.Blank(mine.Text) && len(originals) > 0:
			l.add(SlipUntranslated, "", i18n.T("%s has no text, though %s has.", name, defaultName))
		case !related:
			for _, label := range labels {
				// One word, such as a product's name, is often the same everywhere.
				if len(wordsOf(label)) > 1 && slices.Contains(original.labels(), label) {
					l.add(SlipUntranslated, label, i18n.T("In %s, the button “%s” still has its %s label.", name, excerpt(label), defaultName))
				}
			}
		}
	}
	fullest := slices.MaxFunc(c.Languages(), func(a, b string) int { return len(c.Variants[a].labels()) - len(c.Variants[b].labels()) })
	if most := len(c.Variants[fullest].labels()); len(labels) < most {
		l.add(SlipMissingButton, fmt.Sprint(len(labels), most),
			i18n.T("%s lacks a button: it has %d, and %s has %d.", name, len(labels), models.LanguageName(fullest), most))
	}
}

func primaryTag(tag string) string {
	primary, _, _ := strings.Cut(tag, "-")
	return primary
}

func (v Variant) labels() (labels []string) {
	for _, b := range slices.Concat(v.Buttons...) {
		labels = append(labels, b.Text)
	}
	return labels
}

var (
	untranslatable = regexp.MustCompile(`\{\{.*?\}\}|\w+://\S+`)
	letters        = regexp.MustCompile(`[\pL\pM]+`)
)

// wordsOf returns the words of a text that a translator would change.
func wordsOf(markup string) []string {
	return letters.FindAllString(strings.ToLower(untranslatable.ReplaceAllString(shownText(markup), " ")), -1)
}

// mostlyAmong recognises an untranslated text even if its original was edited a little afterwards.
func mostlyAmong(words, originals []string) bool {
	const fewest, percent = 4, 75
	known := map[string]bool{}
	for _, word := range originals {
		known[word] = true
	}
	shared := 0
	for _, word := range words {
		if known[word] {
			shared++
		}
	}
	return len(words) >= fewest && shared*100 >= len(words)*percent
}
