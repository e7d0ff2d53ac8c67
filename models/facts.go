package models

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// FactName names a fact as people would, such as "time zone".
type FactName string

// Fact is one thing that is so about a record, in plain words.
type Fact struct {
	Name  FactName
	Value string
	// digest says that Value stands for a text that is too long to quote.
	digest bool
	// words are that text, which the audit log quotes and no form carries.
	words string
}

// LongFact is a fact that is too long for a form to carry. A refusal names it, and does not spell it out.
func LongFact(name FactName, text string) Fact {
	sum := sha256.Sum256([]byte(text))
	return Fact{Name: name, Value: fmt.Sprintf("%x", sum[:12]), digest: true, words: text}
}

// Worded gives a LongFact whose text is not fit to read other words for the audit log.
func (f Fact) Worded(words string) Fact {
	f.words = words
	return f
}

// SwitchFact is a fact that is on or off.
func SwitchFact(name FactName, on bool) Fact {
	if on {
		return Fact{Name: name, Value: "on"}
	}
	return Fact{Name: name, Value: "off"}
}

// NumberFact is a fact that is a whole number.
func NumberFact[N int | int64](name FactName, number N) Fact {
	return Fact{Name: name, Value: fmt.Sprint(number)}
}

// Facts describe a record. A form carries them, so that its action is refused
// if they have changed, and the audit log words a change from them.
type Facts []Fact

// Only returns the facts of these names. It panics at an unknown name, since
// that would leave an action unguarded.
func (f Facts) Only(names ...FactName) Facts {
	chosen := make(Facts, len(names))
	for i, name := range names {
		at := slices.IndexFunc(f, func(fact Fact) bool { return fact.Name == name })
		if at < 0 {
			panic(fmt.Sprintf("there is no fact named %q", name))
		}
		chosen[i] = f[at]
	}
	return chosen
}

// ChangesSince words what differs from before, such as `rate from 30 to 20`. It is empty if nothing does.
// It passes over the facts that before does not hold.
func (f Facts) ChangesSince(before Facts) string {
	var changes []string
	for _, fact := range f {
		at := slices.IndexFunc(before, func(was Fact) bool { return was.Name == fact.Name })
		if at >= 0 && before[at].Value != fact.Value {
			changes = append(changes, fact.changeFrom(before[at]))
		}
	}
	return strings.Join(changes, "; ")
}

func (f Fact) changeFrom(was Fact) string {
	switch {
	case !f.digest:
		return fmt.Sprintf("%s from %s to %s", f.Name, quoted(was.Value), quoted(f.Value))
	case was.digest:
		return fmt.Sprintf("%s from %s to %s", f.Name, quoted(was.words), quoted(f.words))
	}
	// Only the digest came back with the form.
	return string(f.Name)
}

func quoted(value string) string {
	const longest = 200
	if value == "" {
		return "none"
	}
	if short := Storable(value, longest); len(short) < len(value) {
		value = short + "…"
	}
	return "“" + value + "”"
}

func (f Facts) values() url.Values {
	values := url.Values{}
	for _, fact := range f {
		values.Set(string(fact.Name), fact.Value)
	}
	return values
}

// Seen is the facts that someone had before them when they chose to act, as a
// form or a header carries them. If it is empty, the action holds for any state.
type Seen string

// Seen returns the facts as an action carries them.
func (f Facts) Seen() Seen { return Seen(f.values().Encode()) }

// Require refuses, as CodeConflict, an action whose facts no longer hold. The
// caller has locked the record, so that they still hold when it commits.
func (s Seen) Require(now Facts) error {
	seen, err := url.ParseQuery(string(s))
	if err != nil {
		return Invalid("", "The record of what you saw arrived damaged. Load the page or the answer again.")
	}
	var before Facts
	for name := range seen {
		before = append(before, Fact{Name: FactName(name), Value: seen.Get(name)})
	}
	if changes := now.ChangesSince(before); changes != "" {
		return Conflict("Nothing was done, because this has changed since you looked: %s. Check it, then try again.", changes)
	}
	return nil
}
