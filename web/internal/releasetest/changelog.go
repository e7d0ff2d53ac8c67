package releasetest

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// change is a difference from a release that can break someone's use of it.
type change struct {
	// words are what one upgrade step must hold: the thing's names as code, and what happened to it.
	// With names alone, a step about one change would excuse every other.
	words  []string
	detail string
}

func asCode(names []string) (words []string) {
	for _, name := range names {
		words = append(words, "`"+name+"`")
	}
	return words
}

func removed(names []string) change {
	words := asCode(names)
	words[len(words)-1] += " is removed"
	return change{words: words}
}

func became(names []string, state string) change { return change{words: append(asCode(names), state)} }

func changed(names []string, aspect, from, to string) change {
	return change{words: append(asCode(names), aspect), detail: fmt.Sprintf(" (it was %q, and is %q)", from, to)}
}

func (c change) isToldBy(step string) bool {
	return !slices.ContainsFunc(c.words, func(word string) bool { return !strings.Contains(step, word) })
}

func (c change) String() string {
	return "no step has the words: " + strings.Join(c.words, " … ") + c.detail
}

type release struct {
	name       string
	stepsSince []string
}

var (
	releaseHeading = regexp.MustCompile(`^## (v\d\S*)`)
	listItem       = regexp.MustCompile(`^([-*]|\d+\.) `)
)

// readChangelog returns the releases, which must be the same in the changelog and among the stored ones.
func readChangelog(project fs.FS) ([]release, error) {
	text, err := fs.ReadFile(project, changelogFile)
	if err != nil {
		return nil, err
	}
	releases := parseChangelog(string(text))
	dumps, err := fs.Glob(project, releasesDir+"/*.sql")
	if err != nil {
		return nil, err
	}
	var listed, stored []string
	for _, release := range releases {
		listed = append(listed, release.name)
	}
	for _, dump := range dumps {
		stored = append(stored, strings.TrimSuffix(path.Base(dump), ".sql"))
	}
	slices.Sort(listed)
	slices.Sort(stored)
	if len(stored) == 0 || !slices.Equal(listed, stored) {
		return nil, fmt.Errorf("%s has headings for the releases %v, but %s stores %v", changelogFile, listed, releasesDir, stored)
	}
	return releases, nil
}

// parseChangelog reads from the newest down. A step is a list item under the heading "Upgrade steps".
func parseChangelog(text string) (releases []release) {
	var steps []string
	var amongSteps, inStep bool
	for line := range strings.Lines(text) {
		words := strings.Join(strings.Fields(line), " ")
		switch {
		case strings.HasPrefix(line, "#"):
			amongSteps, inStep = words == "### Upgrade steps", false
			if match := releaseHeading.FindStringSubmatch(line); match != nil {
				releases = append(releases, release{name: match[1], stepsSince: slices.Clone(steps)})
			}
		case amongSteps && listItem.MatchString(line):
			steps, inStep = append(steps, words), true
		case inStep && strings.HasPrefix(line, " "):
			steps[len(steps)-1] += " " + words
		case words != "":
			inStep = false
		}
	}
	return releases
}
