package pattern

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheSieveLosesNoMatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(pieces []string, most int) string {
		var text strings.Builder
		for range 1 + rng.IntN(most) {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 3000 {
		source := random(strings.Fields(`a b ab ba A é . \. | (a|bb) b+ a* a? ^ $ \b \n \s [^a] \A \z @`), 5)
		p, err := Compile(source, false)
		if err != nil {
			continue
		}
		flags := "(?m)"
		if p.folded {
			flags = "(?mi)"
		}
		plain := regexp.MustCompile(flags + regexp.QuoteMeta(source) + "|" + source)
		text := random([]string{"a", "b", "A", "B", "ab", " ", ".", "\n", "é", "É", "@", "`"}, 120)
		want := slices.DeleteFunc(plain.FindAllStringIndex(text, -1), func(match []int) bool { return match[0] == match[1] })
		if got := p.Find(text, -1); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q in %q: got %v, want %v", source, text, got, want)
		}
		if encoded, _ := json.Marshal(text); len(want) > 0 && !p.MayMatchEncoded(string(encoded)) {
			t.Fatalf("%q was ruled out in %s", source, encoded)
		}
		if got := p.Find(text, 1); fmt.Sprint(got) != fmt.Sprint(want[:min(len(want), 1)]) {
			t.Fatalf("the first %q in %q: got %v, want %v", source, text, got, want)
		}
	}
}
