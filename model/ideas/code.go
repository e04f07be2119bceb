package ideas

import (
	"slices"
	"strings"

	"evoscope/model/outline"
)

// codeOnlyIn returns the lines of code that another version has less often. It is no diff: a line that moved is not new.
func codeOnlyIn(lines, other []outline.Line) (only []outline.Line) {
	for len(lines) > 0 && len(other) > 0 && lines[0].Code == other[0].Code {
		lines, other = lines[1:], other[1:]
	}
	for len(lines) > 0 && len(other) > 0 && lines[len(lines)-1].Code == other[len(other)-1].Code {
		lines, other = lines[:len(lines)-1], other[:len(other)-1]
	}
	unmatched := make(map[string]int, len(other))
	for _, line := range other {
		unmatched[line.Code]++
	}
	for _, line := range lines {
		if unmatched[line.Code] > 0 {
			unmatched[line.Code]--
		} else if line.Code != "" {
			only = append(only, line)
		}
	}
	return only
}

// isUnusedImport reports whether a line imports one name, which none of the other lines has.
func isUnusedImport(line outline.Line, lines []outline.Line) bool {
	if !strings.Contains(line.Code, "import ") || strings.ContainsAny(line.Code, ",(*") || !line.Imports() {
		return false
	}
	name := line.Code[strings.LastIndexAny(line.Code, " .")+1:]
	isUse := func(token string) bool { return slices.Contains(strings.Split(token, "."), name) }
	return !slices.ContainsFunc(lines, func(other outline.Line) bool {
		return strings.Contains(other.Code, name) && !other.Imports() && slices.ContainsFunc(outline.Tokens(other.Code), isUse)
	})
}

// readCode reads an edit's new lines. A definition reaches over those of its body.
func (x *examiner) readCode(lines []outline.Line) {
	for i, line := range lines {
		reach := 1
		if line.Defines {
			reach += len(bodyOf(line, lines[i+1:]))
		}
		if !isUnusedImport(line, lines) {
			x.readLine(line, reach)
		}
	}
}

func (x *examiner) readLine(line outline.Line, reach int) {
	x.begin(1)
	const longestOption = 24 // a longer string is a message, not the name of a method
	tokens := outline.Tokens(line.Code)
	// Headers and the standard modules come along with any change, and are no choice of a library.
	imports := line.Imports() && !strings.HasPrefix(line.Code, "#") && len(tokens) > 1 && !slices.Contains(standardModules, tokens[1])
	for i, token := range tokens {
		isCall := i+1 < len(tokens) && tokens[i+1] == "("
		isOption := outline.IsString(token) && len(token) <= longestOption && i > 1 && slices.Contains(settingSigns, tokens[i-1])
		switch {
		case isOption && !strings.Contains(x.parent, token):
			x.note(optionName(token, tokens[i-2], line.Scope), inSpeech, inString)
		case outline.IsString(token):
			x.note(token, inSpeech, inVariable)
		case !outline.IsName(token):
		case imports && (i+1 == len(tokens) || tokens[i+1] != "import"):
			x.note(token, inNames, inImport)
		case line.Defines && token == strings.TrimSuffix(line.Scope, "()"):
			x.begin(reach)
			x.note(token, inNames, inDefinition)
			x.begin(1)
		case isCall:
			dot := strings.LastIndexByte(token, '.') + 1
			x.note(token[:dot], inNames, inVariable)
			x.note(token[dot:], inNames, inCall)
		default:
			x.note(token, inNames, inVariable)
		}
	}
}

var standardModules = strings.Fields(`abc argparse array ast bisect collections contextlib copy csv dataclasses datetime enum functools hashlib
	importlib inspect io itertools json logging math numbers operator os pathlib pickle random re shutil statistics string subprocess sys
	tempfile textwrap time traceback types typing uuid warnings`)

// settingSigns stand between a setting and the option that it is given.
var settingSigns = []string{"=", ":", "=="}

// optionName says "triangular weighting" for weighting="triangular", and "triangular kernel" for any such option in make_kernel().
func optionName(option, setting, scope string) string {
	const marks = `"'()`
	for _, name := range []string{setting, scope} {
		name = strings.Trim(name, marks)
		noun := singular(name[strings.LastIndexAny(name, "._")+1:])
		if known().methods[noun] || known().devices[noun] {
			return strings.Trim(option, marks) + " " + noun
		}
	}
	return option
}
