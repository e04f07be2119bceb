package kit

import "testing"

func TestAClickBeforeTheNextFrameStaysInAListThatShrank(t *testing.T) {
	var l List
	l.Place(40, 50, false)
	l.Window(10)
	l.Place(0, 3, false)
	if index, ok := l.At(0); !ok || index != 0 {
		t.Errorf("the first row is %d, %v", index, ok)
	}
}
