package skydiscover

import (
	"cmp"
	"regexp"
	"strings"

	"evoscope/model/lineage"
	"evoscope/model/secret"
)

var (
	// attempts opens a message with how often it was tried, which tells nothing of why.
	attempts = regexp.MustCompile(`^All \d+ attempts failed: `)
	// byEvaluator opens the evaluator's own message.
	byEvaluator = regexp.MustCompile(`^(Evaluator failed after \d+ attempts|Eval failure): `)
)

// failureOf reads the message of an iteration that left no program.
func failureOf(message string) lineage.Failure {
	message = attempts.ReplaceAllString(message, "")
	evaluated := byEvaluator.MatchString(message)
	message = byEvaluator.ReplaceAllString(message, "")
	cause := cmp.Or(secret.MaskText(strings.TrimSpace(message)), "no reason given")
	return lineage.Failure{Cause: cause, Evaluated: evaluated}
}
