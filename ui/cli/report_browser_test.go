package cli

import (
	"context"
	"flag"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var needBrowser = flag.Bool("need-browser", false, "fail, and do not skip, if there is no browser")

// browser opens a tab in a new profile of the Chromium on the PATH.
func browser(t *testing.T) context.Context {
	t.Helper()
	path := ""
	for _, name := range []string{"chromium", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil && path == "" {
			path = found
		}
	}
	if path == "" && *needBrowser {
		t.Fatal("there is no chromium on the PATH")
	}
	if path == "" {
		t.Skip("there is no chromium on the PATH")
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, Chromium does not start otherwise
	)
	ctx, stopWaiting := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(stopWaiting)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

func evaluate[T any](ctx context.Context, t *testing.T, expression string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func TestInABrowserMarkupStaysTextAndNothingIsRequested(t *testing.T) {
	tab := browser(t)
	file := filepath.Join(t.TempDir(), "report.html")
	reportOf(t, markupRun(t), "--prompts", "-o", file)
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()

	// The page's own policy is switched off, so that it cannot hide a fault in the escaping.
	if _, err := chromedp.Call(tab, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	var mutex sync.Mutex
	var requested []string
	err := chromedp.Listen(tab, func(event any) {
		if request, ok := event.(*network.EventRequestWillBeSent); ok {
			mutex.Lock()
			defer mutex.Unlock()
			requested = append(requested, request.Request.URL)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	const phoneWidth = 360
	if err := chromedp.Do(tab, chromedp.EmulateViewport(phoneWidth, 740), chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}

	folds := evaluate[map[string]string](tab, t, `Object.fromEntries([...document.querySelectorAll("details")].map(fold => {
		fold.open = true
		return [fold.firstChild.textContent, fold.innerText]
	}))`)
	for _, name := range []string{"System prompt", "Prompt", "Response"} {
		if !strings.Contains(folds[name], markup) {
			t.Errorf("%s reads %q", name, folds[name])
		}
	}
	if n := evaluate[int](tab, t, `document.querySelectorAll("script, img, link, body style, [onerror]").length`); n > 0 {
		t.Errorf("%d elements came from the run's text", n)
	}
	if title := evaluate[string](tab, t, "document.title"); title == "ran" {
		t.Error("a script ran")
	}
	if width := evaluate[int](tab, t, "document.documentElement.scrollWidth"); width > phoneWidth {
		t.Errorf("the page is %d pixels wide on a phone of %d", width, phoneWidth)
	}
	mutex.Lock()
	defer mutex.Unlock()
	if !slices.Equal(requested, []string{address}) {
		t.Errorf("the browser requested %q", requested)
	}
}
