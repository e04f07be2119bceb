package metricname

import (
	"slices"
	"strings"
)

// Evaluators of programs give some metrics a role by these names.
var (
	// Overall are names for one score that sums up the others, the likeliest first.
	Overall       = strings.Fields("overall_score overall total_score final_score composite_score fitness fitness_score")
	validityNames = strings.Fields("valid validity is_valid feasible is_feasible feasibility runs_successfully compiles compiled compile_success")
	passNames     = strings.Fields("correct is_correct correctness correctness_score success passed tests_passed all_tests_passed verified converged")
)

// IsValidity recognises a metric that is 0 or false only if the program is not acceptable.
func IsValidity(name string) bool { return slices.Contains(validityNames, lastPart(name)) }

// IsPass recognises a metric of passing a check. It may also be 0 because an aim is not yet reached.
func IsPass(name string) bool { return slices.Contains(passNames, lastPart(name)) }

// lastPart returns the "iters" of "stats/Iters".
func lastPart(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '/')+1:]) }
