package kit

import (
	"strconv"
	"testing"

	"github.com/charmbracelet/bubbles/list"
)

type listItem string

func (i listItem) FilterValue() string { return string(i) }

// BenchmarkLongList is why List is not Bubbles' list.
func BenchmarkLongList(b *testing.B) {
	items := make([]list.Item, 100_000)
	for i := range items {
		items[i] = listItem(strconv.Itoa(i))
	}
	b.Run("bubbles", func(b *testing.B) {
		l := list.New(items, list.NewDefaultDelegate(), 100, 40)
		for b.Loop() {
			l.View()
		}
	})
	b.Run("kit", func(b *testing.B) {
		var l List
		for b.Loop() {
			l.Place(50_000, len(items), true)
			l.Window(40)
		}
	})
}
