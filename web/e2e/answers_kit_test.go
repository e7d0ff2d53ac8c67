package e2e

import "example.com/sluice/sender/simulator"

// asking is content in English with one row of buttons.
func asking(text string, buttons ...object) object {
	return object{"variants": object{"en": object{"text": text, "buttons": [][]object{buttons}}}}
}

// tap presses a button in the first row of the latest message to a person.
func (c channel) tap(p simulator.Person, button int) {
	messages := c.bot.Messages(p.ID)
	latest := messages[len(messages)-1]
	c.bot.Press(p, latest.ID, latest.Buttons[0][button].CallbackData)
}

func (c apiClient) answers(id int64) map[string]int {
	c.t.Helper()
	return decode[struct{ Answers map[string]int }](c.get(broadcastPath(id) + "/results")).Answers
}
