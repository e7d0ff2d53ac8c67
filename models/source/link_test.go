package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/source"
	"example.com/sluice/models/subscriber"
)

func (f *fixture) add(name, parameter string) (source.Link, error) {
	return f.store.AddLink(f.T.Context(), peopletest.Operator, peopletest.BotID, source.NewLink{Parameter: parameter, LinkChanges: source.LinkChanges{Name: &name}})
}

func (f *fixture) mustAdd(name, parameter string) source.Link {
	f.T.Helper()
	link, err := f.add(name, parameter)
	require.NoError(f.T, err)
	return link
}

func TestALinkGetsAParameterThatIsFree(t *testing.T) {
	f := setup(t)
	for _, want := range [][2]string{
		{"Café: spring ad!", "cafe-spring-ad"}, {"Cafe spring ad", "cafe-spring-ad-2"}, {"News", "news-2"}, {"春", "link"}, {"Весна", "link-2"},
	} {
		assert.Equal(t, "https://t.me/made_up_bot?start="+want[1], f.mustAdd(want[0], "").URL)
	}
	for parameter, code := range map[string]models.Code{
		"two words": models.CodeInvalid, "весна": models.CodeInvalid, strings.Repeat("a", 65): models.CodeInvalid, "Unsubscribe-7": models.CodeInvalid,
		"NEWS": models.CodeConflict, "link": models.CodeConflict,
	} {
		_, err := f.add("Another", parameter)
		assert.Equal(t, code, models.CodeOf(err), parameter)
	}
	_, err := f.add("News", "")
	assert.ErrorContains(t, err, "has a link named")
	assert.Equal(t, "Link", f.mustAdd("Another", "Link").Parameter)
}

func TestAKeyAndAParameterNeverClash(t *testing.T) {
	f := setup(t)
	bots := bot.NewStore(f.DB, bot.Config{SecretKey: strings.Repeat("k", 32)})
	addTopic := func(key string) error {
		_, err := bots.AddTopic(t.Context(), peopletest.Operator, peopletest.BotID, bot.NewTopic{Key: key, TopicText: bot.TopicText{Name: &key}})
		return err
	}
	f.mustAdd("Sale", "Sale")
	assert.ErrorContains(t, addTopic("sale"), "The link “Sale”")

	for i := range 5 {
		key := fmt.Sprint("race", i)
		var both errgroup.Group
		both.Go(func() error { return addTopic(key) })
		both.Go(func() error {
			_, err := f.add(key, key)
			return err
		})
		assert.Equal(t, models.CodeConflict, models.CodeOf(both.Wait()))
	}
}

func TestEditingALink(t *testing.T) {
	f := setup(t)
	link, actor := f.mustAdd("Ad", ""), peopletest.Operator
	edit := func(changes source.LinkChanges) (source.Link, error) {
		return f.store.EditLink(t.Context(), actor, peopletest.BotID, link.ID, changes)
	}
	edited, err := edit(source.LinkChanges{Topic: new("News"), Tags: &[]string{"VIP", "ad"}})
	require.NoError(t, err)
	assert.Equal(t, "news", edited.Topic)
	assert.Equal(t, subscriber.Tags{"ad", "vip"}, edited.Tags)

	f.Exec(`UPDATE topics SET archived = true`)
	_, err = edit(source.LinkChanges{Name: new("Renamed"), Topic: new("news")})
	assert.NoError(t, err, "it may keep an archived topic")
	_, err = edit(source.LinkChanges{Topic: new("offers")})
	assert.ErrorContains(t, err, "is archived")
	_, err = edit(source.LinkChanges{Topic: new("missing")})
	assert.ErrorContains(t, err, "no topic")

	actor.Seen = edited.Facts().Seen()
	_, err = edit(source.LinkChanges{Topic: new("")})
	assert.ErrorContains(t, err, "name from “Ad” to “Renamed”")

	actor.Seen = ""
	edited, err = edit(source.LinkChanges{Topic: new("")})
	require.NoError(t, err)
	assert.Empty(t, edited.Topic)
	assert.Len(t, edited.Tags, 2)
}
