package sandbox

import (
	"bytes"
	"fmt"
	"io"

	"example.com/sluice/sender/simulator"
)

const (
	peopleCount = 2000
	firstChatID = 100_000_001
)

// tester owns the phone on the sandbox's page, and is the first of the made-up people.
var tester = simulator.Person{ID: firstChatID, FirstName: "Tester", LastName: "(made up)", Language: "en"}

type region struct {
	language, timezone string
	firstNames         []string
}

// The people are given these in turn, so a repeated language has a larger share.
var regions = []region{
	{"en", "America/New_York", []string{"Olivia", "Noah", "Maya", "Ethan", "Grace"}},
	{"ru", "Europe/Moscow", []string{"Анна", "Иван", "Ольга", "Павел"}},
	{"en", "Europe/London", []string{"Amelia", "Harry", "Priya", "Tom & Jo"}},
	{"zh-hans", "Asia/Shanghai", []string{"伟", "芳", "静", "磊"}},
	{"en", "", []string{"Sam", "Alex", "Robin <3", "Kim"}},
	{"ja", "Asia/Tokyo", []string{"さくら", "蓮", "結衣", "大翔"}},
	{"es", "Europe/Madrid", []string{"Lucía", "Mateo", "Sofía"}},
}

// topics are each subscribed to by the first so many people.
var topics = []struct {
	key, name, description, frequency string
	subscribers                       int
}{
	{"news", "Product news", "New features and releases.", "About once a week", peopleCount},
	{"offers", "Offers", "Discounts and seasonal sales.", "Twice a month at most", 600},
	{"status", "Service status", "Outages and planned maintenance.", "Only when something happens", 150},
}

type madeUpPerson struct {
	simulator.Person
	timezone string
}

func nthPerson(n int) madeUpPerson {
	if n == 0 {
		return madeUpPerson{Person: tester}
	}
	place := regions[n%len(regions)]
	name := place.firstNames[n/len(regions)%len(place.firstNames)]
	return madeUpPerson{
		Person:   simulator.Person{ID: firstChatID + int64(n), FirstName: name, LastName: tester.LastName, Language: place.language},
		timezone: place.timezone,
	}
}

// chatState is known to the simulator only. Sluice finds out by sending, as it would in life.
func chatState(n int) simulator.ChatState {
	switch {
	case n%50 == 17:
		return simulator.Blocked
	case n%200 == 93:
		return simulator.Deactivated
	default:
		return simulator.Reachable
	}
}

func peopleCSV(size int) io.Reader {
	file := bytes.NewBufferString("chat_id,first_name,last_name,language,timezone\n")
	for n := range size {
		person := nthPerson(n)
		fmt.Fprintf(file, "%d,%s,%s,%s,%s\n", person.ID, person.FirstName, person.LastName, person.Language, person.timezone)
	}
	return file
}
