package theme

import (
	"testing"

	"github.com/muesli/termenv"
)

func TestRememberedPiecesFollowTheBackground(t *testing.T) {
	draw := func(colours *Theme) string { return colours.Bordered(Accent, colours.Render(Good, "gain"), 8) }
	switched := New(termenv.ANSI256, false)
	onDark := draw(switched)
	switched.SetLight(true)
	fresh := New(termenv.ANSI256, false)
	fresh.SetLight(true)
	if got, want := draw(switched), draw(fresh); got != want || got == onDark {
		t.Errorf("got %q, want %q; on dark it was %q", got, want, onDark)
	}
}
