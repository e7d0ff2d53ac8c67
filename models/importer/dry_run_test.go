package importer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

var mirrorOfNews = importer.Upload{Mode: importer.ModeMirror, Topic: "news", Mapping: importer.Mapping{MaxRemovedPercent: new(100)}}

func TestADryRunKnowsWhomItsMirrorWouldHaveRemoved(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id\n1\n2\n3\n")
	imp := f.tried(mirrorOfNews, "chat_id,status,topics\n1,active,news\n2,active,offers\n3,unsubscribed,\n")
	assert.Equal(t, []int64{2, 2}, []int64{imp.Removed, imp.OptedOut})
}

func TestADryRunRemembersWhatItSaidOfThoseWhoCameBack(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.load(importer.ModeOptOut, "", "chat_id\n1\n2\n")
	f.Edit(1, nil, peopletest.Join)
	f.Edit(2, nil, func(e *subscriber.Editor) { e.Join(2) })
	// After "active", leaving counts anew. Without that, it is old news.
	between := strings.Repeat("9,active\n", 4000)
	imp := f.tried(importer.Upload{Mode: importer.ModeUpdate}, "chat_id,status\n1,active\n2,left\n"+between+"1,left\n2,left\n")
	assert.EqualValues(t, 1, imp.Removed)
}

func TestUndoGivesBackATopicThatAMirrorRemovedBeforeItsRowSaidLeft(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id\n1\n2\n3\n4\n")
	f.Edit(3, nil, (*subscriber.Editor).LeaveAll)
	f.put(3, subscriber.Changes{Topics: &[]string{"news"}, ConsentedAt: new(f.Now())})
	before := f.state(2, 3)
	wrong := f.load(importer.ModeMirror, "news", "chat_id,status,topics\n1,active,news\n2,unsubscribed,\n3,unsubscribed,\n4,unsubscribed,\n")
	f.Edit(4, nil, (*subscriber.Editor).LeaveAll)

	assert.Equal(t, counts{OptOutsKept: 2, LeftForChoice: 1}, f.undo(wrong, importer.UndoRequest{}))
	assert.Equal(t, []int64{1}, f.members())
	assert.Equal(t, counts{Resubscribed: 2, OptOutsTakenBack: 2, LeftForChoice: 1}, f.undo(wrong, withOptOuts))
	assert.Equal(t, before, f.state(2, 3))
	assert.Equal(t, []int64{1, 2, 3}, f.members())
}
