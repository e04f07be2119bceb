package settings

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"evoscope/keymap"
)

const releasedFile = "../../../testdata/released/config.toml"

func TestReleasedFileLoadsWhole(t *testing.T) {
	s, err := Load(releasedFile)
	if err != nil || s.Theme != "light" || !s.ASCII || s.Mouse {
		t.Fatalf("got %+v, %v", s, err)
	}
}

// Such a file was right when it was written, whatever newer actions have taken the key since.
func TestAnyKeyThatWasFreeCanBeChosen(t *testing.T) {
	data, err := os.ReadFile(releasedFile)
	if err != nil {
		t.Fatal(err)
	}
	var released file
	if err := toml.Unmarshal(data, &released); err != nil {
		t.Fatal(err)
	}
	used := slices.Concat(slices.Collect(maps.Values(released.Keys))...)
	for letter := '!'; letter <= '~'; letter++ {
		key := string(letter)
		if slices.Contains(used, key) {
			continue
		}
		s, err := load(t, fmt.Sprintf("[keys]\nfollow = [%q]", key))
		if action, _ := s.Keys.Lookup(keymap.Everywhere, key); err != nil || action != keymap.Follow {
			t.Errorf("%s does %q: %v", key, action, err)
		}
	}
}
