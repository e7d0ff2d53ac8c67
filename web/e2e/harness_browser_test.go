package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const (
	testPassword = "a made-up password for tests"

	wideWidth, wideHeight   = 1366, 900
	phoneWidth, phoneHeight = 390, 844
)

var screenshotDir = os.Getenv("SLUICE_SCREENSHOTS")

// Chromium logs every 4xx answer as an error, but a refused form is an ordinary page.
var ordinaryRefusal = regexp.MustCompile(`status of 4(09|22)\b|Status Error Code 4(09|22)\b`)

// Every page asks for the menu's count by the clock, so that can fall into any test's sign-out, outage or restart.
var missedCount = regexp.MustCompile(`status of (401|503)\b|net::ERR_`)

// browser is a headless Chromium on one server's console. Selectors are CSS.
// An error or a CSP violation on its console fails the test.
type browser struct {
	t      testing.TB
	server *server
	ctx    context.Context

	mu       sync.Mutex
	expected []*regexp.Regexp
}

func (s *server) browser() *browser {
	t := s.t
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WindowSize(wideWidth, wideHeight),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Fewer processes, and no new one for each page, save a fifth of the browser's processor time.
		chromedp.Flag("in-process-gpu", true), chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
		chromedp.Flag("disable-features", "Translate,RenderDocument,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess"))
	ctx, stopChromium := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &browser{t: t, server: s, ctx: ctx, expected: []*regexp.Regexp{ordinaryRefusal}}

	messages := chromedp.Console(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			b.judge(message)
		}
	})
	t.Cleanup(func() {
		closeTab()
		stopChromium()
		watcher.Wait()
	})
	b.do(stopTrackingStyles, chromedp.EmulateViewport(wideWidth, wideHeight))
	return b
}

// stopTrackingStyles saves a third of each page load, which the debugger would spend on the style sheets.
func stopTrackingStyles(ctx context.Context, tab *chromedp.Target) (chromedp.Void, error) {
	_, err := cdp.Call(ctx, tab, css.Disable, cdp.Empty{})
	return chromedp.Void{}, err
}

func findChromium(t testing.TB) string {
	t.Helper()
	// The headless shell draws the same pages for half the processor time.
	names := []string{
		"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	if chosen := os.Getenv("SLUICE_CHROMIUM"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("Chromium is missing: run `make test` to install it, or name it in SLUICE_CHROMIUM")
	return ""
}

func (b *browser) judge(message chromedp.ConsoleMessage) {
	if message.Type != chromedp.ConsoleError && !message.IsException() && message.Source != "security" {
		return
	}
	if strings.HasSuffix(message.URL, "/inbox/unread") && missedCount.MatchString(message.Text) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, pattern := range b.expected {
		if pattern.MatchString(message.Text) {
			return
		}
	}
	b.t.Errorf("the browser's console says: %s (%s)", message.Text, message.URL)
}

// expectError excuses console errors that match, such as "status of 403", from now on.
func (b *browser) expectError(pattern string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expected = append(b.expected, regexp.MustCompile(pattern))
}

// do runs any chromedp steps.
func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	read(b, chromedp.Steps(steps...))
}

// read runs a chromedp action and returns its value.
func read[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err)
	return value
}

// visit loads a path of the server, or a whole URL.
func (b *browser) visit(address string) {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.server.url + address
	}
	b.do(chromedp.Navigate(address))
}

// await waits until a JavaScript expression is true, across any page loads.
func (b *browser) await(what, expression string) {
	b.t.Helper()
	// A native dialog answers no script, so each needs a deadline. It leaves time to read the page afterwards.
	ctx, cancel := context.WithTimeout(b.ctx, 2*patience)
	defer cancel()
	arrived := comesTrue(patience, func() bool {
		// An error here is a page that is being replaced.
		holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`))
		return holds
	})
	if !arrived {
		page, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
		b.t.Logf("the page was: %s", page)
		b.t.Fatalf("waited %s for %s", patience, what)
	}
}

// awaitText waits until the page shows a text.
func (b *browser) awaitText(text string) {
	b.t.Helper()
	b.await("the page to show "+text, `document.body.innerText.includes(`+jsString(text)+`)`)
}

func (b *browser) awaitVisible(selector string) {
	b.t.Helper()
	b.await(selector+" to show", `document.querySelector(`+jsString(selector)+`)?.checkVisibility()`)
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.awaitVisible(selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// press clicks the enabled button or link with this label. Finding and clicking
// are one step, so a live update cannot replace the button in between.
func (b *browser) press(label string) {
	b.t.Helper()
	b.await("a button or link labelled "+label, `((found) => (found?.click(), found))(
		[...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, a, summary")]
			.find((e) => e.innerText.trim() === `+jsString(label)+` && e.checkVisibility() && !e.disabled))`)
}

// fill types over the content of the field with this name.
func (b *browser) fill(name, value string) {
	b.t.Helper()
	selector := fmt.Sprintf("[name=%q]", name)
	b.awaitVisible(selector)
	b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector(`+jsString(selector)+`).value = ""`), chromedp.SendKeys(chromedp.CSS(selector), value))
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	b.awaitVisible(selector)
	return read(b, chromedp.Evaluate[string](`document.querySelector(`+jsString(selector)+`).innerText.trim()`))
}

// signIn goes through the sign-in form.
func (b *browser) signIn(username, password string) {
	b.t.Helper()
	b.visit("/sign-in")
	b.fill("username", username)
	b.fill("password", password)
	b.press("Sign in")
	b.await("the sign-in to succeed", `location.pathname !== "/sign-in"`)
}

func (b *browser) signOut() {
	b.t.Helper()
	b.click("[aria-label='Sign out']")
	b.awaitText("You are signed out.")
}

// signInAs creates a user with a role, and signs in as them.
func (b *browser) signInAs(role string) {
	b.t.Helper()
	username := unique(role)
	b.server.shell.typing(testPassword).output("user", "create", "--username", username, "--role", role)
	b.signIn(username, testPassword)
}

// screenshot writes NAME-phone.png and NAME-wide.png, if SLUICE_SCREENSHOTS names a folder.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	if screenshotDir == "" {
		return
	}
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.capture(name + "-phone")
	b.do(chromedp.EmulateViewport(wideWidth, wideHeight))
	b.capture(name + "-wide")
}

// capture is screenshot at the present size.
func (b *browser) capture(name string) {
	b.t.Helper()
	if screenshotDir == "" {
		return
	}
	const lossless = 100
	require.NoError(b.t, os.MkdirAll(screenshotDir, 0o755))
	require.NoError(b.t, os.WriteFile(filepath.Join(screenshotDir, name+".png"), read(b, chromedp.FullScreenshot(lossless)), 0o644))
}

func jsString(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}
