package terminal

import (
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-osc52/v2"
)

// LargestCopy is the most bytes that terminals can be trusted to take: 100,000 once encoded.
// Beyond their own limits, they and tmux drop a text without a word.
const LargestCopy = 74_994

// InTmux reports whether the terminal is tmux, here or at the near end of ssh.
func InTmux() bool { return os.Getenv("TMUX") != "" || strings.HasPrefix(os.Getenv("TERM"), "tmux") }

// Copy puts a text on the clipboard of the machine at which the user sits, also over ssh.
func Copy(out io.Writer, content string) error {
	request := osc52.New(content)
	sent := request.String()
	switch {
	case InTmux(): // it takes the first with set-clipboard, and the second with allow-passthrough
		sent += request.Tmux().String()
	case strings.HasPrefix(os.Getenv("TERM"), "screen") || os.Getenv("STY") != "":
		sent = request.Screen().String()
	}
	_, err := io.WriteString(out, sent)
	return err
}
