package pickle

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

const open, shut = "\x80\x04}\x94(", "u."

func str(s string) string { return "\x8c" + string([]byte{byte(len(s))}) + s }

func global(module, name string) string { return str(module) + str(name) + "\x93" }

func scalar(dtype, content string) string {
	return global("numpy.core.multiarray", "scalar") + global("numpy", "dtype") + str(dtype) + "\x89\x88\x87R)b" + "C" + str(content)[1:] + "\x86R"
}

// doubling is a value of 2^levels items in a few bytes.
func doubling(levels int) string { return "K\x01" + strings.Repeat("2\x86", levels) }

var values = []struct{ name, pickled, want string }{
	{"scalars", "](N\x88K\x07J\xff\xff\xff\xffG\x3f\xe0\x00\x00\x00\x00\x00\x00" + str("é") + "e", `[null,true,7,-1,0.5,"é"]`},
	{"tuple and number keys", "}(K\x01K\x02\x86NK\x03Nu", `{"1, 2":null,"3":null}`},
	{"shared", "](" + str("x") + "\x94h\x01e", `["x","x"]`},
	{"float64", scalar("f8", "\x00\x00\x00\x00\x00\x00\xd0\x3f"), "0.25"},
	{"float32", scalar("f4", "\x00\x00\xc0\x3f"), "1.5"},
	{"int16", scalar("i2", "\xfe\xff"), "-2"},
	{"a call is not made", global("os", "getcwd") + ")R", `"<os.getcwd>"`},
	{"an object swallows items", global("m", "Bag") + ")\x81(K\x01eK\x01K\x02s}b", `"<m.Bag>"`},
	{"ordered dict", global("collections", "OrderedDict") + ")R" + str("k") + "K\x01s", `{"k":1}`},
	{"set of bytes", "\x8f(C\x01a\x90", `["<bytes>"]`},
	{"protocol 2 global", "cm\nThing\n)R", `"<m.Thing>"`},
}

func TestValues(t *testing.T) {
	for _, c := range values {
		got, err := Entries([]byte(open+str("other")+"N"+str("a")+c.pickled+shut), "a")
		if text := string(got.Get("a").AppendJSON(nil)); err != nil || text != c.want || len(got.Items) != 1 {
			t.Errorf("%s: got %s, %v; want %s", c.name, text, err, c.want)
		}
	}
}

var faults = []struct{ name, pickled, want string }{
	{"huge string", "\x8d\xff\xff\xff\xff\xff\xff\xff\x3f", "claims a length"},
	{"huge bytes", "B\xff\xff\xff\xff", "claims a length"},
	{"unknown opcode", "\xff", "damaged at byte 16"},
	{"endless groups", strings.Repeat("(", 100_000), "nests more than"},
	{"endless tuples", "N" + strings.Repeat("\x85", 100_000), "nests more than"},
	{"a list in itself", "]\x94h\x01a", "refers to itself"},
	{"doubling", doubling(100), "holds more than"},
	{"one text many times", "](X\x00\x00\x10\x00" + strings.Repeat("x", 1<<20) + strings.Repeat("2", 1000) + "e", "holds more than"},
}

func TestWhatComesBeforeAFaultIsKept(t *testing.T) {
	for _, c := range faults {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := Entries([]byte(open+str("a")+"J\x07\x00\x00\x00"+str("b")+c.pickled+shut), "a", "b")
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) || got.Get("a").Float() != 7 || len(got.Items) != 1 {
			t.Errorf("%s: got %d entries, %v; want a alone, and %q", c.name, len(got.Items), err, c.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 32<<20 {
			t.Errorf("%s: allocated %d bytes", c.name, used)
		}
	}
}

// longList is a list as Python writes it, a thousand items at a time.
func longList(thousands int) string {
	return "]" + strings.Repeat("("+strings.Repeat("K\x01", 1000)+"e", thousands)
}

func TestEntriesThatAreLeftOutStillLend(t *testing.T) {
	text := str("other") + "](" + str("x") + "\x94e"
	list := str("more") + "]\x94K\x07a"
	got, err := Entries([]byte(open+text+list+str("a")+"(h\x01h\x02t"+shut), "a")
	if got := got.Get("a").String(); err != nil || got != `["x", [7]]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhatIsTooLargeIsNotDecoded(t *testing.T) {
	data := []byte(open + str("a") + longList(maxValues/1000+1) + str("b") + "K\x07" + shut)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := Entries(data, "a", "b")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 || got.String() != `{"b": 7}` || !strings.Contains(fmt.Sprint(err), "a holds more than") {
		t.Errorf("got %s, %v, with %d bytes", got, err, used)
	}
}

func BenchmarkJustPastTheLimit(b *testing.B) {
	data := []byte(open + str("a") + "N" + str("b") + longList(maxOpcodes/1000) + shut)
	b.ReportAllocs()
	for b.Loop() {
		if got, err := Entries(data, "a", "b"); err == nil || len(got.Items) != 1 {
			b.Fatal(got, err)
		}
	}
}

func TestEveryCutIsReported(t *testing.T) {
	whole := open + str("a") + "](K\x01K\x02e" + str("b") + "}(" + str("c") + "]u" + shut
	for n := range len(whole) {
		got, err := Entries([]byte(whole[:n]), "a", "b")
		if a := got.Get("a"); err == nil || len(got.Items) > 0 && len(a.Items) != 2 {
			t.Errorf("cut at %d: got %s, %v", n, got, err)
		}
	}
}

func TestMissingOperands(t *testing.T) {
	for _, pickled := range []string{open + "N" + shut, "\x80\x04\x8a\x00.", "\x80\x04R.", "\x80\x04Nu."} {
		if _, err := Entries([]byte(pickled)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%q: got %v", pickled, err)
		}
	}
}

func FuzzEntries(f *testing.F) {
	for _, c := range append(values, faults[:3]...) {
		f.Add([]byte(open + str("a") + c.pickled + shut))
	}
	f.Add([]byte(open + str("a") + "]\x94h\x01a" + shut))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Entries(data, "a")
		if len(got.Items) > 1 || err != nil && len(err.Error()) > 200 {
			t.Errorf("got %d entries, %v", len(got.Items), err)
		}
	})
}
