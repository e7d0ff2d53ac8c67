package e2e

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// spot is a point of the window.
type spot struct{ X, Y float64 }

// awaitClickable waits out the moment in which a page that a click has brought ignores a second one.
func (b *browser) awaitClickable() {
	b.t.Helper()
	b.await("the page to take clicks", `!document.querySelector(".just-clicked")`)
}

// pointAt rests the pointer on the middle of an element.
func (b *browser) pointAt(selector string) spot {
	b.t.Helper()
	b.awaitVisible(selector)
	at := read(b, chromedp.Evaluate[spot](`((element) => {
		element.scrollIntoView({block: "nearest", behavior: "instant"});
		const box = element.getBoundingClientRect();
		return {X: box.x + box.width / 2, Y: box.y + box.height / 2};
	})(document.querySelector(`+jsString(selector)+`))`))
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y))
	return at
}

// clickAt clicks on whatever is there now.
func (b *browser) clickAt(at spot) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(at.X, at.Y))
}
