package source

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Telegram passes on no other parameter.
var parameterFormat = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// checkParameter refuses what a link cannot carry, and what means something else after /start.
func checkParameter(parameter string, topics []bot.Topic, links []Link) error {
	if !parameterFormat.MatchString(parameter) {
		return models.Invalid("parameter", "Telegram takes 1 to 64 Latin letters, digits, hyphens or underscores here, such as spring-ad.")
	}
	if _, leaves := subscriber.ParseLeaveStart(parameter); leaves {
		return models.Invalid("parameter", "Sluice's unsubscribe buttons use %q. Choose another.", parameter)
	}
	if topic, found := bot.TopicAmong(topics, parameter); found {
		return conflict("parameter", i18n.T("%q is the key of the topic “%s”, and so its own link. Choose another.", topic.Key, topic.Name))
	}
	if link, found := LinkAmong(links, parameter); found {
		return conflict("parameter", i18n.T("The link “%s” has this parameter already. If it is archived, bring it back.", link.Name))
	}
	return nil
}

// CanBeNamed reports whether a link could be made for a source.
func (f Figures) CanBeNamed() bool {
	return f.Link == nil && f.Topic == "" && checkParameter(f.Parameter, nil, nil) == nil
}

var (
	accents   = regexp.MustCompile(`\pM`)
	plainWord = regexp.MustCompile(`[a-z0-9]+`)
)

// suggestParameter joins the Latin words of a name, and numbers the result if that is taken.
func suggestParameter(name string, topics []bot.Topic, links []Link) string {
	const longest = 48
	words := plainWord.FindAllString(strings.ToLower(accents.ReplaceAllString(norm.NFKD.String(name), "")), -1)
	base := cmp.Or(strings.TrimRight(models.Storable(strings.Join(words, "-"), longest), "-"), "link")
	parameter := base
	for n := 2; checkParameter(parameter, topics, links) != nil; n++ {
		parameter = base + "-" + strconv.Itoa(n)
	}
	return parameter
}
