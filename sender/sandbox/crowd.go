package sandbox

import (
	"bytes"
	"fmt"
	"io"

	"example.com/sluice/sender/simulator"
)

const (
	crowdSize   = 2000
	firstChatID = 100_000_001
)

// tester owns the phone on the sandbox's page, and is the crowd's first member.
var tester = simulator.Person{ID: firstChatID, FirstName: "Tester", LastName: "(made up)", Language: "en"}

type homeland struct {
	language, timezone string
	firstNames         []string
}

// The crowd is dealt these in turn, so a repeated language has a larger share.
var homelands = []homeland{
	{"en", "America/New_York", []string{"Olivia", "Noah", "Maya", "Ethan", "Grace"}},
	{"ru", "Europe/Moscow", []string{"Анна", "Иван", "Ольга", "Павел"}},
	{"en", "Europe/London", []string{"Amelia", "Harry", "Priya", "Tom & Jo"}},
	{"zh-hans", "Asia/Shanghai", []string{"伟", "芳", "静", "磊"}},
	{"en", "", []string{"Sam", "Alex", "Robin <3", "Kim"}},
	{"ja", "Asia/Tokyo", []string{"さくら", "蓮", "結衣", "大翔"}},
	{"es", "Europe/Madrid", []string{"Lucía", "Mateo", "Sofía"}},
}

// topics take the first so many of the crowd.
var topics = []struct {
	key, name, description, frequency string
	subscribers                       int
}{
	{"news", "Product news", "New features and releases.", "About once a week", crowdSize},
	{"offers", "Offers", "Discounts and seasonal sales.", "Twice a month at most", 600},
	{"status", "Service status", "Outages and planned maintenance.", "Only when something happens", 150},
}

type madeUpPerson struct {
	simulator.Person
	timezone string
}

func member(n int) madeUpPerson {
	if n == 0 {
		return madeUpPerson{Person: tester}
	}
	home := homelands[n%len(homelands)]
	name := home.firstNames[n/len(homelands)%len(home.firstNames)]
	return madeUpPerson{
		Person:   simulator.Person{ID: firstChatID + int64(n), FirstName: name, LastName: tester.LastName, Language: home.language},
		timezone: home.timezone,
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

func crowdCSV(size int) io.Reader {
	file := bytes.NewBufferString("chat_id,first_name,last_name,language,timezone\n")
	for n := range size {
		person := member(n)
		fmt.Fprintf(file, "%d,%s,%s,%s,%s\n", person.ID, person.FirstName, person.LastName, person.Language, person.timezone)
	}
	return file
}
