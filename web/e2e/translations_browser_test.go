package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAKeptTranslationComesBackBesideAColleagues(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	page := r.path("/topics/%s", topic)
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(page)
	b.click("details.translations > summary")
	b.fill("language-of.name_translations.new1", "German")
	b.fill("name_translations.new1", "Neues")

	r.api.call(http.MethodPatch, page, object{"name_translations": object{"fr": "Nouvelles"}}).ok()
	b.visit(page)
	b.press("Bring them back here")
	b.awaitVisible(`details[open] details[open] [name="name_translations.new1"]`)
	b.press("Save topic")
	b.awaitText("The topic is saved")
	assert.Contains(t, string(r.api.get(r.path("/topics")).body), `{"de":"Neues","fr":"Nouvelles"}`)
}
