package crash

import "testing"

func TestHooksRunOnceAndTheLatestFirst(t *testing.T) {
	var ran string
	hook := func(name string) (forget func()) { return OnPanic(func() { ran += name }) }
	hook("a")
	forget := hook("b")
	hook("c")
	forget()
	if Guarded(func() {})(); ran != "" {
		t.Errorf("work that returned ran the hooks %q", ran)
	}
	for range 2 {
		func() {
			defer func() {
				if got := recover(); got != "boom" {
					t.Errorf("the panic arrived as %v", got)
				}
			}()
			Guarded(func() { panic("boom") })()
		}()
	}
	if ran != "ca" {
		t.Errorf("hooks ran as %q, want ca", ran)
	}
}
