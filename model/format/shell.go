package format

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:,@+=-]+$`)

// ShellWord writes a name or a path so that a shell reads it as one word, and runs nothing in it.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
