// Command picture runs the demo in a terminal emulator and prints its screen as
// SVG, for the README:
//
//	go build . && go run ./ui/internal/picture ./evoscope > docs/demo.svg
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const columns, rows = 132, 32

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: picture BINARY")
	}
	screen, err := capture(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(draw(screen))
}

// capture shows the best program so far, and the response that made it.
func capture(binary string) (*vt.Emulator, error) {
	demo := exec.Command(binary, "demo", "--theme", "dark")
	demo.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "EVOSCOPE_CONFIG=" + os.DevNull}
	terminal, err := pty.StartWithSize(demo, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	defer terminal.Close()
	screen, output := vt.NewEmulator(columns, rows), make(chan []byte)
	go io.Copy(io.Discard, screen) //nolint:errcheck // the emulator's answers go nowhere
	go func() {
		for {
			buf := make([]byte, 64<<10)
			n, err := terminal.Read(buf)
			if err != nil {
				return
			}
			output <- buf[:n]
		}
	}()
	for _, keys := range []string{"", "bR"} {
		if _, err := terminal.WriteString(keys); err != nil {
			return nil, err
		}
		for wait := time.After(time.Second); wait != nil; {
			select {
			case data := <-output:
				_, _ = screen.Write(data) // it takes any bytes
			case <-wait:
				wait = nil
			}
		}
	}
	if !strings.Contains(screen.String(), "Lineage") {
		err = errors.New("the demo did not open:\n" + screen.String())
	}
	go func() {
		for range output {
			continue // so that the demo can write its last frame
		}
	}()
	_, quitErr := terminal.WriteString("q")
	return screen, errors.Join(err, quitErr, demo.Wait())
}
