package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The people in these files are made up.

func TestANoteThatLooksLikeARow(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	const note = "\"Call\n79160000001,evenings,weekends\nor write\""

	r.inOwnTopic(t, "Download", func(t *testing.T, r rig, into, topic string) {
		report := r.report(into, "chat_id,name,note\n5100000011,Ann,x\n5100000022,Bo,"+note+"\n")
		download := string(r.api.get(fmt.Sprintf("/imports/%d/rejections.csv", report.ID)).body)
		require.Equal(t, 3, r.report(into, download).Rejected)
		r.report(into, strings.Replace(download, "?5100000022", "5100000022", 1))
		assert.ElementsMatch(t, []int64{5100000011, 5100000022}, r.chatsIn(topic))
	})
	r.inOwnTopic(t, "Unsubscribed", func(t *testing.T, r rig, into, topic string) {
		r.report(into, "chat_id\n5200000011\n5200000022\n")
		report := r.report(into, "chat_id,note,status\n5200000011,x,active\n5200000022,"+note+",unsubscribed\n")
		assert.Equal(t, []int{2, 1, 2}, []int{report.Imported, report.Noted, report.Rejected})
		assert.Equal(t, []int64{5200000011}, r.chatsIn(topic))
	})
	r.inOwnTopic(t, "OptOuts", func(t *testing.T, r rig, into, topic string) {
		r.report(into, "chat_id\n5300000011\n5300000022\n5300000033\n")
		r.report("mode=opt_out", "chat_id,name,note\n5300000011,Ann,x\n5300000022,Bo,"+note+"\n")
		assert.Equal(t, []int64{5300000033}, r.chatsIn(topic))
	})
}
