package e2e

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// spot is a point of the window.
type spot struct{ X, Y float64 }

// middleOf brings an element into view, and returns where it is.
func (b *browser) middleOf(selector string) spot {
	b.t.Helper()
	b.awaitVisible(selector)
	return read(b, chromedp.Evaluate[spot](`((element) => {
		element.scrollIntoView({block: "nearest", behavior: "instant"});
		const box = element.getBoundingClientRect();
		return {X: box.x + box.width / 2, Y: box.y + box.height / 2};
	})(document.querySelector(`+jsString(selector)+`))`))
}

// pointAt rests the pointer on the middle of an element.
func (b *browser) pointAt(selector string) spot {
	b.t.Helper()
	at := b.middleOf(selector)
	b.moveTo(at)
	return at
}

func (b *browser) moveTo(at spot) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y))
}

// clickAt clicks on whatever is there now.
func (b *browser) clickAt(at spot) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(at.X, at.Y))
}
