package theme

import (
	"io"
	"testing"
)

func TestTerminalsGetColour(t *testing.T) {
	for _, name := range []string{"NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLORTERM", "WT_SESSION"} {
		t.Setenv(name, "")
	}
	for _, term := range []string{"screen", "tmux", "rxvt-unicode", "foot", "xterm", "linux", "screen.xterm-256color"} {
		t.Setenv("TERM", term)
		if !ForTerminal(io.Discard, "auto", false).Coloured() {
			t.Errorf("%s gets no colour", term)
		}
	}
	t.Setenv("NO_COLOR", "please")
	if ForTerminal(io.Discard, "auto", false).Coloured() {
		t.Error("NO_COLOR is ignored")
	}
}

func TestLocales(t *testing.T) {
	for locale, want := range map[string]bool{
		"C": false, "C.UTF-8": false, "de_DE.utf8@euro": false, "UTF-8": false, "en_GB.ISO-8859-1": true, "ja_JP.eucJP": true,
	} {
		t.Setenv("LC_ALL", locale)
		if LocaleLacksUnicode() != want {
			t.Errorf("%s: got %v", locale, !want)
		}
	}
}
