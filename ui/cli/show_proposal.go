package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/secret"
	"evoscope/ui/internal/words"
)

// findProposal finds a try that gave no program, by its id or as @N. Of several in one iteration, the error gives the ids.
func findProposal(run *model.Run, start *lineage.Start, name string) (s shown, found bool, err error) {
	if _, err := start.Find(name); errors.As(err, new(*lineage.AmbiguousError)) {
		return shown{}, false, nil // it names programs
	}
	matches := slices.DeleteFunc(start.Tries(), func(try lineage.Try) bool {
		isNamed := name != "" && name == try.ID || name == fmt.Sprint("@", try.Iteration) || name == fmt.Sprint("#", try.Iteration)
		return try.Lost == nil || !isNamed
	})
	if len(matches) == 0 {
		return shown{}, false, nil
	}
	try := matches[0]
	if len(matches) > 1 && try.ID != matches[1].ID {
		var ids []string
		for _, match := range matches {
			ids = append(ids, match.ID)
		}
		return shown{}, true, usagef("%q could be any of: %s", name, strings.Join(ids, ", "))
	}
	change := run.Lineage.ChangeOf(try)
	s = shown{id: cmp.Or(try.ID, try.Label()), components: change.Components}
	if try.Parent != nil {
		s.parent = try.Parent.ID
	}
	s.text = func(part string) (string, error) { return proposalText(run, try, &change, part) }
	return s, true, nil
}

func proposalText(run *model.Run, try lineage.Try, change *lineage.Change, part string) (string, error) {
	content := map[string]string{
		"code": change.Code.Text, "system": change.System, "prompt": change.Prompt, "response": change.Response, "artifacts": change.ArtifactText(),
	}[part]
	if part == "record" && change.Raw.Kind != jsontree.Null {
		content = string(secret.Masked(change.Raw).AppendIndentedJSON(nil)) + "\n"
	}
	if content != "" {
		return content, nil
	}
	why := "No " + part + " is on record."
	if try.HasTexts() {
		why = words.StandingOfProposal(run, try).Missing(part, change.Err)
	}
	return "", fmt.Errorf("%s gave no program (%s). %s", try.Label(), try.Cause(), why)
}
