package models

import (
	"crypto/sha256"
	"fmt"
	"net/url"

	"example.com/sluice/models/i18n"
)

// Fact is one thing that is so about a record.
type Fact struct {
	// Name is what people call it, such as "time zone". A form carries its English, whatever the viewer reads.
	Name i18n.Text
	// Value is what is compared and carried. People read it as it is, unless the fact has other words for it.
	Value string
	// digest says that Value stands for a text that is too long to quote.
	digest bool
	// words are shown in place of Value. No form carries them.
	words i18n.Text
	// label words any value of a choice, also one that came back with a form.
	label func(value string) i18n.Text
}

// LongFact is a fact that is too long for a form to carry. A refusal names it, and does not spell it out.
func LongFact(name i18n.Text, text string) Fact {
	sum := sha256.Sum256([]byte(text))
	return Fact{Name: name, Value: fmt.Sprintf("%x", sum[:12]), digest: true, words: i18n.Verbatim(text)}
}

// ChoiceFact is a fact that has one of a few values, each with a label.
func ChoiceFact[V ~string](name i18n.Text, value V, label func(V) i18n.Text) Fact {
	return Fact{Name: name, Value: string(value), label: func(value string) i18n.Text { return label(V(value)) }}
}

// SwitchFact is a fact that is on or off.
func SwitchFact(name i18n.Text, on bool) Fact {
	if on {
		return ChoiceFact(name, "on", switchLabel)
	}
	return ChoiceFact(name, "off", switchLabel)
}

func switchLabel(value string) i18n.Text {
	switch value {
	case "on":
		return i18n.T("on")
	case "off":
		return i18n.T("off")
	}
	return i18n.Verbatim(value)
}

// NumberFact is a fact that is a whole number.
func NumberFact[N int | int64](name i18n.Text, number N) Fact {
	return Fact{Name: name, Value: fmt.Sprint(number)}
}

// Worded gives the fact other words than its value.
func (f Fact) Worded(words i18n.Text) Fact {
	f.words = words
	return f
}

// Words are the value as people read it.
func (f Fact) Words() i18n.Text {
	switch {
	case f.digest || !f.words.IsZero():
		return f.words
	case f.label != nil:
		return f.label(f.Value)
	}
	return i18n.Verbatim(f.Value)
}

// key identifies the fact, here and in what a form carries.
func (f Fact) key() string { return f.Name.String() }

// Facts describe a record. A form carries them, so that its action is refused
// if they have changed, and the audit log words a change from them.
type Facts []Fact

func (f Facts) find(name i18n.Text) (Fact, bool) {
	wanted := Fact{Name: name}.key()
	for _, fact := range f {
		if fact.key() == wanted {
			return fact, true
		}
	}
	return Fact{}, false
}

// Only returns the facts of these names. It panics at an unknown name, since
// that would leave an action unguarded.
func (f Facts) Only(names ...i18n.Text) Facts {
	chosen := make(Facts, len(names))
	for i, name := range names {
		var found bool
		if chosen[i], found = f.find(name); !found {
			panic(fmt.Sprintf("there is no fact named %q", name))
		}
	}
	return chosen
}

// Changed returns the facts whose values differ from before. It passes over those that before does not hold.
func (f Facts) Changed(before Facts) Facts {
	var changed Facts
	for _, fact := range f {
		if was, found := before.find(fact.Name); found && was.Value != fact.Value {
			changed = append(changed, fact)
		}
	}
	return changed
}

// ChangesSince words the Changed facts, such as `rate from 30 to 20`. It is zero if there are none.
func (f Facts) ChangesSince(before Facts) i18n.Text {
	return i18n.Clauses(i18n.Each(f.Changed(before), func(fact Fact) i18n.Text {
		was, _ := before.find(fact.Name)
		return fact.changeFrom(was)
	})...)
}

func (f Fact) changeFrom(was Fact) i18n.Text {
	if f.digest && !was.digest {
		// Only the digest came back with the form.
		return f.Name
	}
	was.label = f.label
	return i18n.T("%s from %s to %s", f.Name, quoted(was.Words()), quoted(f.Words()))
}

func quoted(words i18n.Text) i18n.Text {
	const longest = 200
	if words.IsZero() {
		return i18n.T("none")
	}
	if short := Storable(words.String(), longest); len(short) < len(words.String()) {
		return i18n.T("“%s…”", short)
	}
	return i18n.T("“%s”", words)
}

func (f Facts) values() url.Values {
	values := url.Values{}
	for _, fact := range f {
		values.Set(fact.key(), fact.Value)
	}
	return values
}

// Seen is the facts that someone was shown when they chose to act, as a form
// or a header carries them. If it is empty, the action holds for any state.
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
		before = append(before, Fact{Name: i18n.Verbatim(name), Value: seen.Get(name)})
	}
	if changes := now.ChangesSince(before); !changes.IsZero() {
		return Conflict("Nothing was done, because this has changed since you looked: %s. Check it, then try again.", changes)
	}
	return nil
}
