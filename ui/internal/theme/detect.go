package theme

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/muesli/termenv"
)

// Names are the themes that a user can choose.
var Names = []string{"auto", "dark", "light", "none"}

// ForTerminal returns a named theme for the terminal on out, going by the
// environment alone: asking the terminal could hang. NO_COLOR is honoured.
func ForTerminal(out io.Writer, name string, ascii bool) *Theme {
	profile := termenv.Ascii
	switch colorprofile.Env(os.Environ()) {
	case colorprofile.TrueColor:
		profile = termenv.TrueColor
	case colorprofile.ANSI256:
		profile = termenv.ANSI256
	case colorprofile.ANSI:
		profile = termenv.ANSI
	}
	if name == "none" || termenv.NewOutput(out).EnvNoColor() {
		profile = termenv.Ascii
	}
	t := New(profile, ascii)
	hint := os.Getenv("COLORFGBG")
	t.SetLight(name == "light" || name != "dark" && (strings.HasSuffix(hint, ";15") || strings.HasSuffix(hint, ";7")))
	return t
}

// LocaleLacksUnicode reports whether the locale names a charset other than UTF-8. One that
// names none, such as C, says nothing: that is how most servers and containers come.
func LocaleLacksUnicode() bool {
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")), "@")
	_, charset, named := strings.Cut(locale, ".")
	return named && !strings.EqualFold(strings.ReplaceAll(charset, "-", ""), "utf8")
}
