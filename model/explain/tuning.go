package explain

import (
	"strings"

	"evoscope/model/outline"
)

// Tuned tells whether some lines of code differ from those that they replace only in numbers or truth values.
// It returns the constant if that is one, or else the definition that most of them are in, which is "" for the top level.
func Tuned(gone, come []outline.Line) (constant, scope string, onlyTuned bool) {
	if len(gone) != len(come) {
		return "", "", false
	}
	var subjects []string
	changesIn := map[string]int{}
	for i, line := range come {
		before, after := outline.Tokens(gone[i].Code), outline.Tokens(line.Code)
		if len(before) != len(after) {
			return "", "", false
		}
		for at := range after {
			if before[at] == after[at] {
				continue
			}
			if !isConstant(before[at]) || !isConstant(after[at]) {
				return "", "", false
			}
			subjects = appendNew(subjects, subjectOf(after, at))
			changesIn[line.Scope]++
			if changesIn[line.Scope] > changesIn[scope] {
				scope = line.Scope
			}
		}
	}
	if len(subjects) == 1 && !strings.HasPrefix(subjects[0], "in ") {
		constant = subjects[0]
	}
	return constant, scope, len(subjects) > 0
}

func isConstant(token string) bool { return outline.IsLiteral(token) && !outline.IsString(token) }
