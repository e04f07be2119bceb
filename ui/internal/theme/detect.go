package theme

import (
	"io"
	"os"
	"strings"

	"github.com/muesli/termenv"
)

// Names are the themes that a user can choose.
var Names = []string{"auto", "dark", "light", "none"}

// ForTerminal returns a named theme for the terminal on out, going by the
// environment alone: asking the terminal could hang. NO_COLOR is honoured.
func ForTerminal(out io.Writer, name string, ascii bool) *Theme {
	profile := termenv.NewOutput(out, termenv.WithTTY(true)).EnvColorProfile()
	if name == "none" {
		profile = termenv.Ascii
	}
	t := New(profile, ascii)
	hint := os.Getenv("COLORFGBG")
	t.SetLight(name == "light" || name != "dark" && (strings.HasSuffix(hint, ";15") || strings.HasSuffix(hint, ";7")))
	return t
}
