// Command picture runs the demo in a terminal emulator and saves some of its screens as SVG, for the manual:
//
//	go build . && go run ./ui/internal/picture ./evoscope docs/pictures
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const columns, rows = 132, 32

// scene is the screen after some keys, once it shows a text. One with no name is not saved.
type scene struct{ name, keys, shows string }

var scenes = []scene{
	{"", "", "at #91"}, // a best that stands for some seconds
	{"explore", "bR", "applied"},
	{"story", "\x1b2D", "tuning"},
	{"prompt", "iP", "System"},
	{"events", "\x1b5F", "iterations failed: rate limited"},
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: picture BINARY FOLDER")
	}
	if err := capture(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

// session is the demo, running in an emulator.
type session struct {
	terminal *os.File
	screen   *vt.Emulator
	output   chan []byte
}

func capture(binary, folder string) error {
	demo := exec.Command(binary, "demo", "--theme", "dark")
	demo.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "EVOSCOPE_CONFIG=" + os.DevNull}
	terminal, err := pty.StartWithSize(demo, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return err
	}
	defer terminal.Close()
	s := session{terminal, vt.NewEmulator(columns, rows), make(chan []byte)}
	go io.Copy(io.Discard, s.screen) //nolint:errcheck // the emulator's answers go nowhere
	go s.read()
	err = s.saveScenes(folder)
	go func() {
		for range s.output {
			continue // so that the demo can write its last frame
		}
	}()
	_, quitErr := terminal.WriteString("\x03")
	return errors.Join(err, quitErr, demo.Wait())
}

func (s session) read() {
	for {
		buf := make([]byte, 64<<10)
		n, err := s.terminal.Read(buf)
		if err != nil {
			return
		}
		s.output <- buf[:n]
	}
}

func (s session) saveScenes(folder string) error {
	for _, scene := range scenes {
		if err := s.play(scene); err != nil {
			return err
		}
		if scene.name == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(folder, scene.name+".svg"), []byte(draw(s.screen)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (s session) play(scene scene) error {
	const settling, patience = 700 * time.Millisecond, time.Minute
	if _, err := s.terminal.WriteString(scene.keys); err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) < patience; {
		s.watch(settling)
		if strings.Contains(s.screen.String(), scene.shows) {
			return nil
		}
	}
	return fmt.Errorf("the demo never showed %q:\n%s", scene.shows, s.screen.String())
}

// watch lets the demo draw for a while.
func (s session) watch(span time.Duration) {
	end := time.After(span)
	for {
		select {
		case data := <-s.output:
			_, _ = s.screen.Write(data) // it takes any bytes
		case <-end:
			return
		}
	}
}
