package page

import (
	"html"
	"regexp"
	"strings"

	"evoscope/ui/internal/text"
)

var (
	// active is what GitHub makes a link, a mention or an emoji of, even after a backslash. Only a code span stops that.
	active = regexp.MustCompile(`(?i)(?:[\w.+-]*@[\w./-]*\w|#\d+|\bGH-\d+|\w+://[\w./:@%?=&#~+*-]*|www\.[\w./-]*|:[a-z_+-][\w+-]*:)+`)
	// underscores emphasise only at the edge of a word.
	underscores = regexp.MustCompile(`\b_+|_+\b`)
	// opening is what would begin a list or a rule.
	opening     = regexp.MustCompile(`^(\d+)([.)](?: |$))|^([-+](?:[ -]|$))`)
	plainTag    = regexp.MustCompile(`^[\w+-]*$`)
	punctuation = strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "`", "&#96;",
	)
)

// escape returns Markdown that reads as a text, on one line.
func escape(content string) string {
	escaped := disarm(content, escapePunctuation, func(code string) string { return "`" + code + "`" })
	return opening.ReplaceAllString(escaped, `$1\$2$3`)
}

// escapeInHTML is escape for the inside of a tag, where Markdown's own escapes are not read.
func escapeInHTML(content string) string {
	return disarm(content, html.EscapeString, func(code string) string { return "<code>" + html.EscapeString(code) + "</code>" })
}

// disarm writes the active parts of a text as code, and the rest as plain text.
func disarm(content string, plain, code func(string) string) string {
	content = text.Clean(text.OneLine(content))
	var out strings.Builder
	at := 0
	for _, match := range active.FindAllStringIndex(content, -1) {
		out.WriteString(plain(content[at:match[0]]))
		out.WriteString(code(content[match[0]:match[1]]))
		at = match[1]
	}
	return out.String() + plain(content[at:])
}

func escapePunctuation(content string) string {
	return underscores.ReplaceAllStringFunc(punctuation.Replace(content), func(found string) string {
		return strings.Repeat(`\_`, len(found))
	})
}

// fenced returns a block of code whose fence is longer than any in it.
func fenced(language, code string) string {
	longest, length := 2, 0
	for _, c := range []byte(code) {
		length++
		if c != '`' {
			length = 0
		}
		longest = max(longest, length)
	}
	if !plainTag.MatchString(language) {
		language = ""
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + code + "\n" + fence
}
