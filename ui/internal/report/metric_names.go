package report

import (
	"regexp"
	"slices"
	"strings"
)

// Evaluators do not say which way a metric should go, so only its name can. These lists hold
// only words that leave no doubt: a metric that they miss raises no alarm.
var (
	nameWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

	faultWords = strings.Fields(`error errors err loss mse rmse mae mape latency runtime cost penalty penalties violation violations
		failure failures false regret perplexity duration elapsed seconds ms crashes timeouts`)
	// timedWords make "time" a cost, which a survival time is not.
	timedWords = strings.Fields("eval evaluation exec execution run wall cpu gpu compute solve inference train training compile avg mean total")
	// turningWords turn a fault into a merit, as in error_reduction.
	turningWords = strings.Fields(`score reduction reduced improvement gain saving savings saved speedup efficiency accuracy neg negative
		inv inverse free no without per reward fitness detected found caught fixed handled handling recovery tolerance correction`)

	overallNames = strings.Fields("overall_score overall total_score final_score composite_score fitness fitness_score")
	// validityNames are 0 or false only if the program is not acceptable.
	validityNames = strings.Fields("valid validity is_valid feasible is_feasible feasibility runs_successfully compiles compiled compile_success")
	// passNames may also be 0 because an aim is not yet reached, so they count only if the seed passed.
	passNames = strings.Fields("correct is_correct correctness correctness_score success passed tests_passed all_tests_passed verified converged")
)

// lastName returns the "iters" of "stats/iters".
func lastName(metric string) string { return metric[strings.LastIndexByte(metric, '/')+1:] }

func nameIsIn(names []string, metric string) bool {
	return slices.Contains(names, strings.ToLower(lastName(metric)))
}

// ShouldFall reports whether a metric's name says that lower is better.
func ShouldFall(metric string) bool {
	words := nameWord.FindAllString(lastName(metric), -1)
	has := func(list ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, strings.ToLower(word)) })
	}
	isTime := has("time") && (len(words) == 1 || has(timedWords...))
	isFalseRate := has("false") && has("negative", "negatives")
	return isFalseRate || (isTime || has(faultWords...)) && !has(turningWords...)
}
