package lineage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Filter picks programs.
type Filter func(*Program) bool

var filterWords = map[string]Filter{
	"best":       func(p *Program) bool { return p.NewBest },
	"improved":   func(p *Program) bool { return p.Outcome == Improved },
	"worse":      func(p *Program) bool { return p.Outcome == Worse },
	"failed":     func(p *Program) bool { return p.Outcome == EvaluationFailed },
	"same":       func(p *Program) bool { return p.Twin != nil || p.Outcome == SameCode },
	"unchanged":  func(p *Program) bool { return p.Outcome == SameCode },
	"tied":       func(p *Program) bool { return p.Outcome == SameScore },
	"uncompared": func(p *Program) bool { return p.Outcome == NotCompared },
	"migrant":    func(p *Program) bool { return p.Migrant },
	"stub":       (*Program).Stub,
}

var filterFields = map[string]func(*Program) float64{
	"score":      func(p *Program) float64 { return p.Score },
	"took":       (*Program).Seconds,
	"gain":       func(p *Program) float64 { return p.Gain },
	"iteration":  func(p *Program) float64 { return orNaN(p.Iteration) },
	"generation": func(p *Program) float64 { return orNaN(p.Generation) },
	"island":     func(p *Program) float64 { return orNaN(p.Island) },
	"children":   func(p *Program) float64 { return float64(len(p.Children)) },
}

// unknownWord is how a filter asks for a value that the files do not tell.
const unknownWord = "unknown"

var filterLabels = map[string]func(*Program) string{
	"model": func(p *Program) string { return p.Detail().Cost.Model },
	"patch": func(p *Program) string { return p.Detail().Patch },
}

func orNaN(n int) float64 {
	if n == Unknown {
		return math.NaN()
	}
	return float64(n)
}

var (
	spacedOperator = regexp.MustCompile(`\s*(<=|>=|!=|==|=|<|>)\s*`)
	comparison     = regexp.MustCompile(`^(.*?)(<=|>=|!=|==|=|<|>)(.*)$`)
)

// ParseFilter reads conditions that must all hold, such as "score>0.8 island=2 !migrant".
// A program that lacks a value fails every comparison of it.
func (r *Run) ParseFilter(text string) (Filter, error) {
	var conditions []Filter
	for term := range strings.FieldsSeq(spacedOperator.ReplaceAllString(text, "$1")) {
		plain, negated := strings.CutPrefix(term, "!")
		condition, err := r.parseCondition(plain)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, func(p *Program) bool { return condition(p) != negated })
	}
	return func(p *Program) bool {
		return !slices.ContainsFunc(conditions, func(holds Filter) bool { return !holds(p) })
	}, nil
}

func (r *Run) parseCondition(term string) (Filter, error) {
	parts := comparison.FindStringSubmatch(term)
	if parts == nil {
		if word := filterWords[term]; word != nil {
			return word, nil
		}
		return nil, fmt.Errorf("%q is not a comparison such as score>0.8, nor one of: %s", term, sortedKeys(filterWords))
	}
	name, operator, operand := parts[1], parts[2], parts[3]
	if name == "id" {
		if operand == "" || strings.ContainsAny(operator, "<>") {
			return nil, fmt.Errorf("%q is not of the form id=PREFIX or id!=PREFIX", term)
		}
		return func(p *Program) bool { return strings.HasPrefix(p.ID, operand) == (operator != "!=") }, nil
	}
	field := filterFields[name]
	if r.basis.numeric[name] && !r.basis.boolean[name] && field == nil {
		field = func(p *Program) float64 { return p.Number(name) }
	}
	if label := filterLabels[name]; label != nil && field == nil {
		return r.parseLabel(label, name, operator, operand)
	}
	if field == nil {
		return nil, fmt.Errorf("%q is not a metric, nor one of: id, model, patch, %s", name, sortedKeys(filterFields))
	}
	if operand == unknownWord && !strings.ContainsAny(operator, "<>") {
		return func(p *Program) bool { return math.IsNaN(field(p)) == (operator != "!=") }, nil
	}
	limit, err := strconv.ParseFloat(operand, 64)
	if err != nil || math.IsNaN(limit) {
		return nil, fmt.Errorf("%s%s needs a number, not %q", name, operator, operand)
	}
	// Equal means equal to the decimals typed, so that a score can be copied from the screen.
	tolerance := 0.0
	if _, decimals, ok := strings.Cut(operand, "."); ok && len(decimals) >= 4 && !strings.ContainsAny(decimals, "eE") {
		tolerance = 0.5 * math.Pow(10, -float64(len(decimals)))
	}
	return func(p *Program) bool { return holds(field(p), operator, limit, tolerance) }, nil
}

// parseLabel compares names without regard to case. A name that no program has in full may be part of one.
// Seeds and copies are no model's work, and fail every comparison.
func (r *Run) parseLabel(label func(*Program) string, name, operator, operand string) (Filter, error) {
	if operand == "" || strings.ContainsAny(operator, "<>") {
		return nil, fmt.Errorf("%s%s%s is not of the form %[1]s=NAME or %[1]s!=NAME", name, operator, operand)
	}
	matches := func(p *Program) bool { return strings.EqualFold(cmp.Or(label(p), unknownWord), operand) }
	if !slices.ContainsFunc(r.order, matches) {
		part := strings.ToLower(operand)
		matches = func(p *Program) bool { return strings.Contains(strings.ToLower(label(p)), part) }
	}
	return func(p *Program) bool { return p.Transition() && matches(p) == (operator != "!=") }, nil
}

func holds(value float64, operator string, limit, tolerance float64) bool {
	switch operator {
	case "<":
		return value < limit
	case "<=":
		return value <= limit
	case ">":
		return value > limit
	case ">=":
		return value >= limit
	case "!=":
		return math.Abs(value-limit) > tolerance
	}
	return value == limit || math.Abs(value-limit) <= tolerance
}

func sortedKeys[V Filter | func(*Program) float64](m map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}
