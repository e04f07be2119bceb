package terminal

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// Placeholder is what the program gives Bubble Tea as its view when a Painter draws the frames.
const Placeholder = "\x1b[0;0;0m"

// Painter writes frames to the terminal, only the lines that changed.
//
// Bubble Tea's renderer sends frames on a fixed tick. One fast enough for keys to
// feel instant took 3% of a core while nothing was happening, and still added up
// to 8 ms to each. So it ticks slowly and draws only the Placeholder, which is
// held back here, and it keeps doing all the rest: modes, resizing and suspending.
type Painter struct {
	out   io.Writer
	lines []string // what the terminal shows
	buf   []byte

	writing sync.Mutex // guards out, for Stop
}

// NewPainter returns a painter, and the output to give to Bubble Tea.
func NewPainter(out io.Writer) (*Painter, io.Writer) {
	if file, ok := out.(*os.File); ok {
		return &Painter{out: out}, screen{file}
	}
	return &Painter{out: out}, io.Discard
}

// screen is still a file, so that Bubble Tea can ask for its size.
type screen struct{ *os.File }

func (s screen) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(Placeholder)) {
		return len(p), nil
	}
	return s.File.Write(p)
}

// Forget makes the next frame paint every line, after something else has used the terminal.
func (p *Painter) Forget() { p.lines = nil }

// Stop waits for a frame that is being sent, and drops all later ones. Any goroutine may call it.
func (p *Painter) Stop() {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.out = io.Discard
}

// Paint shows a frame whose lines each fill the terminal's width.
func (p *Painter) Paint(frame string) {
	lines, buf := strings.Split(frame, "\n"), p.buf[:0]
	for y, line := range lines {
		if y >= len(p.lines) || p.lines[y] != line {
			buf = append(append(buf, ansi.CursorPosition(1, y+1)...), line...)
		}
	}
	if p.lines, p.buf = lines, buf; len(buf) > 0 {
		p.writing.Lock()
		defer p.writing.Unlock()
		// A terminal that finds some character wider than we do must not wrap the line onto the next.
		// If it has gone, the hang-up signal ends the program.
		_, _ = io.WriteString(p.out, ansi.ResetModeAutoWrap+string(buf)+ansi.SetModeAutoWrap)
	}
}
