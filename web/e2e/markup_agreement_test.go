package e2e

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/sender/simulator"
)

var (
	markupTexts = []string{
		"a", "я", "😀", " ", "\n", ">", "&", ";", `"`, "&lt;", "&amp", "&ltx", "&nbsp;", "&#60;", "&#x1F600;", "&#0;", "&#1114112;", "{{x}}",
	}
	markupTags = []string{
		"b", "STRONG", "i", "em", "u", "ins", "s", "strike", "del", "tg-spoiler", "code", "pre", "blockquote", "blockquote expandable",
		`span class="tg-spoiler"`, "span class=tg-spoiler", `a href="https://example.com/?a=>"`, "a href='lost'", `b title="x" `,
		`tg-emoji emoji-id="5"`, `tg-time unix="1" format="dT"`, `code class="language-go"`,
	}
	markupFaults = []string{"<", "<br>", "<p>a</p>", "<b>", "</i>", "<b/>", "<span>a</span>", "<b><i>a</b></i>", `<a href="a`, "</b", "<a href=a/b>a</a>"}
)

func madeUpMarkup(dice *rand.Rand, depth int) string {
	pick := func(from []string) string { return from[dice.IntN(len(from))] }
	var markup strings.Builder
	for range 1 + dice.IntN(4) {
		switch roll := dice.IntN(20); {
		case roll == 0:
			markup.WriteString(pick(markupFaults))
		case roll < 8 && depth > 0:
			tag := pick(markupTags)
			markup.WriteString("<" + tag + ">" + madeUpMarkup(dice, depth-1) + "</" + strings.Fields(tag)[0] + ">")
		default:
			markup.WriteString(pick(markupTexts))
		}
	}
	return markup.String()
}

// The simulator reads HTML with code of its own, so a rule that one of the two misread shows here.
func TestParserAndSimulatorAgreeOnMarkup(t *testing.T) {
	t.Parallel()
	telegram := simulator.Start(t)
	bot := telegram.AddBot(simulator.BotConfig{})
	dice := rand.New(rand.NewPCG(1, 2))
	verdicts := map[bool]int{}
	for chat := range int64(3000) {
		markup := madeUpMarkup(dice, 3)
		if chat%10 == 0 {
			markup += strings.Repeat("😀", content.MaxTextLength-dice.IntN(8))
		}
		form := url.Values{"chat_id": {strconv.FormatInt(chat+1, 10)}, "text": {markup}, "parse_mode": {"HTML"}}
		reply := fetch(t, http.MethodPost, telegram.URL+"/bot"+bot.Token()+"/sendMessage", strings.NewReader(form.Encode()),
			"Content-Type", "application/x-www-form-urlencoded")

		refusal := content.Message{Text: markup}.Sendable()
		require.Equal(t, reply.status == http.StatusOK, refusal == nil, "%.200q\nthe parser: %v\nthe simulator: %.200s", markup, refusal, reply.body)
		if verdicts[refusal == nil]++; refusal == nil {
			parsed, err := content.Parse(markup)
			require.NoError(t, err)
			// Only the parser keeps the indentation of code that opens a message.
			require.Equal(t, strings.TrimSpace(bot.Messages(chat + 1)[0].Text), strings.TrimSpace(parsed.Text), "%.200q", markup)
		}
	}
	require.Greater(t, verdicts[true], 1000)
	require.Greater(t, verdicts[false], 500)
}
