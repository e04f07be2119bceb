package kit

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"evoscope/charts"
)

// ParseRange reads LOW:HIGH, where an end that is left out fits the data. "" is the zero Range.
func ParseRange(typed string) (charts.Range, error) {
	if strings.Trim(typed, " :") == "" {
		return charts.Range{}, nil
	}
	low, high, found := strings.Cut(typed, ":")
	r := charts.Range{Min: parseEnd(low, math.Inf(-1)), Max: parseEnd(high, math.Inf(1))}
	if !found || !(r.Min < r.Max) {
		return charts.Range{}, errors.New("give LOW:HIGH with LOW below HIGH, as in 0.5:1, or one end, as in :10")
	}
	return r, nil
}

// parseEnd returns NaN for what is not a number.
func parseEnd(typed string, open float64) float64 {
	if typed = strings.TrimSpace(typed); typed == "" {
		return open
	}
	end, err := strconv.ParseFloat(typed, 64)
	if err != nil {
		return math.NaN()
	}
	return end
}

func writeRange(r charts.Range) string {
	if r == (charts.Range{}) {
		return ""
	}
	write := func(end float64) string {
		if math.IsInf(end, 0) {
			return ""
		}
		return strconv.FormatFloat(end, 'g', -1, 64)
	}
	return write(r.Min) + ":" + write(r.Max)
}

// AskRange has the user type a range for Y.
func AskRange(env *Env, current charts.Range, set func(charts.Range)) {
	env.Ask(Question{Label: "Y range", Initial: writeRange(current), Example: "such as 0.5:1 or :10; leave it empty to fit the data", Accept: func(answer string) error {
		r, err := ParseRange(answer)
		if err == nil {
			set(r)
		}
		return err
	}})
}
