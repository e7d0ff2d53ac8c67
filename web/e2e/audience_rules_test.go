package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"example.com/sluice/sender/simulator"
)

func attributeRule(name string, values ...string) []object {
	return []object{{"kind": "attribute", "attribute": name, "values": values}}
}

func TestRulesMatchWhatWasMeant(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{})
	bot := fmt.Sprintf("/bots/%d", news.botID)
	// The people are made up.
	news.api.awaitImport(news.api.startImport(news.botID, topic, strings.NewReader(
		"chat_id,City,language\n5100000011,Москва,ru\n5100000022,Berlin,de\n5100000033,\"Paris, TX\",en\n5100000044,,en\n")))
	news.subscribe(5100000055, object{"attributes": object{"CITY": "москва"}})
	b := server.browser()
	b.signInAs("operator")
	awaitRecipients := func(n string) {
		b.await(n+" recipients", `document.querySelector("[data-recipients]")?.innerText === `+jsString(n))
	}

	t.Run("NamesAndValuesInAnyCase", func(t *testing.T) {
		api := news.in(t).api
		estimate := decode[struct {
			Recipients int
			Rules      struct{ Exclude []struct{ Chats int } }
		}](api.post(bot+"/audience/estimate", object{"topic": topic, "exclude": append(attributeRule("City", "МОСКВА"), attributeRule("city")...)}))
		assert.Equal(t, "{1 {[{2} {4}]}}", fmt.Sprint(estimate))
		assert.Equal(t, 2, decode[apiEstimate](api.post(bot+"/audience/estimate", object{"topic": topic, "include": attributeRule("City", "МОСКВА")})).Recipients)
		assert.Len(t, decode[struct{ Items []object }](api.get(bot+"/audience/attributes")).Items, 1)
		values := decode[struct{ Items []struct{ Chats int } }](api.get(bot + "/audience/values?kind=attribute&attribute=City"))
		assert.Equal(t, "[{2} {1} {1}]", fmt.Sprint(values.Items))
	})

	t.Run("ExclusionByAnUnknownAttribute", func(t *testing.T) {
		news := news.in(t)
		id := news.prepare("Made-up offer")
		news.api.call(http.MethodPatch, broadcastPath(id), object{"audience": object{"topic": topic, "exclude": attributeRule("town", "Berlin")}}).ok()
		assert.Contains(t, news.api.post(broadcastPath(id)+"/launch", news.api.estimate(id)).refused(409), "“town”, which no subscriber has")
		news.api.call(http.MethodPatch, broadcastPath(id), object{"audience": object{"topic": topic, "exclude": attributeRule("city", "Berlinn")}}).ok()
		assert.Contains(t, decode[struct{ Warnings []string }](news.api.get(broadcastPath(id)+"/preflight")).Warnings,
			"An exclusion leaves nobody out: the topic has no chats that have “city” set to Berlinn.")
	})

	t.Run("ValuesAreTypedOrPicked", func(t *testing.T) {
		b.t = t
		b.visit(bot + "/segments/new")
		b.click("[data-rules=exclude] [data-add-rule]")
		b.await("an attribute to be chosen", `((e) => (e.value = e.options?.[1].value ?? "city", e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector('[name="exclude.attribute"]'))`)
		b.fill("exclude.values", "Москва; Berlin，Oslo")
		awaitRecipients("2")
		b.awaitText("3 chats in the topic meet this rule")
		b.await("the list of values", `document.querySelector("[data-rules=exclude] [data-choices]").innerText.includes("Paris, TX (1)")`)
		b.choose("[data-rules=exclude] [data-choices]", `"Paris, TX"`)
		awaitRecipients("1")
		b.click("[data-rules=include] [data-add-rule]")
		b.choose(`[name="include.kind"]`, "chat_type")
		b.fill("include.values", "Group")
		b.awaitText("Nobody in the topic meets this rule")
		b.screenshot("segment-rules")

		b.click("[data-rules=include] [data-add-rule]")
		b.await("a double click to remove one rule", `[1, 2].every((detail) =>
			document.querySelector("[data-remove-rule] svg").dispatchEvent(new MouseEvent("click", {bubbles: true, detail})))`)
		assert.Equal(t, 2, read(b, chromedp.Evaluate[int](`document.querySelectorAll(".audience-rule").length`)))
	})

	t.Run("SecondSegmentReplacesTheFirst", func(t *testing.T) {
		b.t = t
		news := news.in(t)
		segment := func(name string, audience object) string {
			audience["topic"] = topic
			return fmt.Sprint(idOf(news.api.post(bot+"/segments", object{"name": name, "audience": audience})))
		}
		first, second := segment("Berlin", object{"languages": []string{"de"}, "include": attributeRule("city", "Berlin")}), segment("English", object{"languages": []string{"en"}})
		id := news.api.createDraft(news.draft("Made-up news")).ID
		for _, step := range [][2]string{{first, "1"}, {second, "2"}} {
			b.visit(broadcastPath(id) + "/audience")
			b.choose("#segment", step[0])
			awaitRecipients(step[1])
			b.screenshot("audience-from-segment-" + step[0])
			b.press("Save and continue")
			waitFor(t, "the audience to be saved", func() bool { return fmt.Sprint(news.api.estimate(id).Recipients) == step[1] })
			b.await("the next step", `!location.pathname.endsWith("/audience")`)
		}

		// A browser that goes back must not choose the segment again, over what is typed then.
		b.do(chromedp.Evaluate[chromedp.Void](`history.back()`))
		awaitRecipients("2")
		assert.Empty(t, read(b, chromedp.Evaluate[string](`document.querySelector("#segment").value`)))
		b.fill("audience.languages", "German")
		awaitRecipients("1")

		// What is copied in can be changed.
		b.visit(broadcastPath(id) + "/audience")
		b.choose("#segment", first)
		b.awaitText("1 chat in the topic meets this rule")
		b.click("[data-remove-rule]")
		b.fill("audience.languages", "English, German")
		awaitRecipients("3")
	})

	t.Run("GroupsFilterTheList", func(t *testing.T) {
		b.t = t
		news.in(t).putSubscriber(5100000022, object{"tags": []string{"vip", "wholesale", "trade fair", "b2b"}})
		news.in(t).putSubscriber(5100000033, object{"attributes": object{"orders": "12"}})
		b.visit(bot + "/subscribers")
		b.click(".subscriber-rules summary")
		const row = "[data-rules=include] .audience-rule:nth-of-type(%d) "
		b.press("Add a rule")
		b.choose(`[name="include.kind"]`, "joined_within")
		b.fill("include.days", "7")
		b.press("Add a rule")
		// Without its first rule, the group stays apart from the rule above.
		for _, button := range []string{fmt.Sprintf(row, 2) + "[data-add-alternative]", fmt.Sprintf(row, 3) + "[data-add-alternative]", fmt.Sprintf(row, 2) + "[data-remove-rule]"} {
			b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector(` + jsString(button) + `).click()`))
		}
		b.choose(fmt.Sprintf(row, 2)+`[name$=".kind"]`, "tag")
		b.await("the list of tags", `document.querySelector("[data-rules=include]").innerText.includes("wholesale (1)")`)
		b.choose(fmt.Sprintf(row, 2)+"[data-choices]", "vip")
		b.choose(fmt.Sprintf(row, 3)+`[name$=".attribute"]`, "orders")
		b.choose(fmt.Sprintf(row, 3)+`[name$=".compare"]`, "at_least")
		b.do(chromedp.SendKeys(chromedp.CSS(fmt.Sprintf(row, 3)+`[name$=".number"]`), "3"))
		b.screenshot("list-rules-open")
		b.press("Show who matches")
		b.awaitText("2 chats match")
		b.screenshot("list-rules")

		// After Back, a browser must not put the rules that were left into the rows of others.
		const kinds = `[...document.querySelectorAll('[name="include.or"], [name="include.kind"]')].map((control) => control.value).join()`
		b.click(".subscriber-rules summary")
		b.click(fmt.Sprintf(row, 2) + "[data-remove-rule]")
		b.press("Show who matches")
		b.awaitText("1 chat matches")
		b.do(chromedp.Evaluate[chromedp.Void](`history.back()`))
		b.awaitText("2 chats match")
		assert.Equal(t, ",joined_within,,tag,or,attribute", read(b, chromedp.Evaluate[string](kinds)))

		b.press("Save as a segment")
		awaitRecipients("2")
		b.screenshot("segment-from-list")
	})

	t.Run("AttributeNamedLikeAKindOfRule", func(t *testing.T) {
		b.t = t
		for _, name := range []string{"joined_via", "gifts_received"} {
			id := idOf(news.in(t).api.post(bot+"/segments", object{"name": name, "audience": object{"topic": topic, "include": attributeRule(name, "x")}}))
			b.visit(fmt.Sprintf("%s/segments/%d", bot, id))
			assert.Equal(t, []string{"include.kind", "include.attribute", "include.compare", "include.values"}, read(b, chromedp.Evaluate[[]string](
				`[...document.querySelectorAll(".audience-rule > [name]")].filter((e) => e.checkVisibility()).map((e) => e.name)`)), name)
		}
	})
}

func TestGrowthShowsImportsAndBlocksApart(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{subscribers: 5, settings: botSettings{Updates: "poll"}})
	news.api.addTopic(news.botID, "misc")
	news.bot.Block(simulator.Person{ID: firstChat})
	news.tell(firstChat+1, "/unsubscribe misc")
	news.tell(firstChat+2, "/stop")
	news.tell(7000, "/subscribe "+topic)

	sum := func(key string) (total map[string]float64) {
		total = map[string]float64{}
		for _, day := range decode[struct{ Items []object }](news.api.get(fmt.Sprintf("/bots/%d/topics/%s/growth?days=2", news.botID, key))).Items {
			for name, value := range day {
				if n, _ := value.(float64); n != 0 {
					total[name] += n
				}
			}
		}
		return total
	}
	assert.Empty(t, sum("misc"))
	assert.Equal(t, map[string]float64{"imported": 5, "joins": 1, "leaves": 1, "blocked": 1, "change": 4}, sum(topic))

	b := server.browser()
	b.signInAs("operator")
	b.visit(fmt.Sprintf("/bots/%d/growth", news.botID))
	for _, text := range []string{"+4 reachable subscribers", "5 imported", "1 blocked the bot", "No change in reachable subscribers"} {
		b.awaitText(text)
	}
	b.screenshot("growth-causes")
	b.visit(fmt.Sprintf("/bots/%d/subscribers/%d", news.botID, firstChat+1))
	b.awaitText("Opted out of misc")
}
