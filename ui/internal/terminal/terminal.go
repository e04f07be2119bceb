// Package terminal is the keyboard, and the few things asked of the terminal
// that Bubble Tea does not do.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	_ "evoscope/ui/internal/terminal/noquery" // must be linked in wherever Bubble Tea is
)

// Keyboard is the terminal's input, without its answer about the background.
type Keyboard struct {
	*os.File
	// OnBackground is called, on the reading goroutine, if the terminal says whether it is light.
	OnBackground func(light bool)

	owned   bool
	partial []byte // the start of an answer that came in pieces
}

// OpenKeyboard returns standard input or, if that carries data, the controlling terminal.
func OpenKeyboard(stdin io.Reader) (*Keyboard, error) {
	if file, ok := stdin.(*os.File); ok && term.IsTerminal(file.Fd()) {
		return &Keyboard{File: file}, nil
	}
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("no terminal to read keys from: %w", err)
	}
	return &Keyboard{File: file, owned: true}, nil
}

// Release closes the terminal if OpenKeyboard opened it.
func (k *Keyboard) Release() {
	if k.owned {
		k.Close()
	}
}

// Input returns what Bubble Tea should read. On Windows it needs the console itself.
func (k *Keyboard) Input() io.Reader {
	if runtime.GOOS == "windows" {
		return k.File
	}
	return k
}

// AskBackground asks the terminal for its background, and does not wait for an answer.
func AskBackground(out io.Writer) {
	if runtime.GOOS != "windows" && os.Getenv("TERM") != "linux" && os.Getenv("TERM") != "dumb" {
		fmt.Fprint(out, ansi.RequestBackgroundColor)
	}
}

var (
	answerStart = []byte("\x1b]11;")
	answer      = regexp.MustCompile(`\x1b\]11;(?:rgba?:(\w\w)\w*/(\w\w)\w*/(\w\w))?[^\a\x1b]*(?:\a|\x1b\\)`)
)

// Read passes on all but the answer, which Bubble Tea would take for keys.
func (k *Keyboard) Read(p []byte) (int, error) {
	const longestAnswer = 40
	held := copy(p[:len(p)/2], k.partial)
	n, err := k.File.Read(p[held:])
	data := p[:held+n]
	k.partial = nil
	if !bytes.Contains(data, answerStart) {
		return len(data), err
	}
	if match := answer.FindSubmatch(data); match != nil && match[1] != nil && k.OnBackground != nil {
		k.OnBackground(isLight(match[1:]))
	}
	data = answer.ReplaceAll(data, nil)
	if i := bytes.Index(data, answerStart); i >= 0 && len(data)-i < longestAnswer {
		data, k.partial = data[:i], data[i:]
	}
	return copy(p, data), err
}

func isLight(rgb [][]byte) bool {
	brightness := 0.0
	for i, weight := range []float64{0.3, 0.59, 0.11} {
		level, _ := strconv.ParseUint(string(rgb[i]), 16, 8) // what is not a number counts as black
		brightness += weight * float64(level)
	}
	return brightness > 128
}
