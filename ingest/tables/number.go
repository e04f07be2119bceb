package tables

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"evoscope/ingest/internal/pyjson"
)

// cellKind is what a cell holds.
type cellKind uint8

const (
	emptyCell cellKind = iota
	numberCell
	textCell
)

var (
	// What a spreadsheet makes of 1234567.5, with a decimal point and with a decimal comma.
	pointNumber = regexp.MustCompile(`^[+-]?(?:[1-9]\d{0,2}(?:[,' \x{a0}\x{202f}]\d{3})+|\d*)(?:\.\d*)?(?:[eE][+-]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[+-]?(?:[1-9]\d{0,2}(?:[.' \x{a0}\x{202f}]\d{3})+|\d*)(?:,\d*)?(?:[eE][+-]?\d+)?$`)

	pointToPlain = strings.NewReplacer(",", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
	commaToPlain = strings.NewReplacer(",", ".", ".", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")

	// wrapped is how PyTorch and NumPy print one number.
	wrapped = regexp.MustCompile(`^(?:(?:tensor|np\.\w+)\(([^,()]+)(?:,[^()]*)?\)|\[([^,\[\]]+)\])$`)
)

// parseCell reads a cell as a number where it is one. A gap is NaN.
func parseCell(cell []byte, decimalComma bool) (float64, cellKind) {
	if len(cell) == 0 {
		return 0, emptyCell
	}
	if !decimalComma || bytes.IndexByte(cell, '.') < 0 {
		if number, ok := pyjson.NumberIn(cell); ok {
			return number, numberCell
		}
	}
	const longestNumber = 80
	cell = bytes.TrimSpace(cell)
	if len(cell) > longestNumber {
		return 0, textCell
	}
	return parseSpelling(string(cell), decimalComma)
}

func parseSpelling(text string, decimalComma bool) (float64, cellKind) {
	switch strings.ToLower(text) {
	case "", "-", "--", "na", "n/a", "#n/a", "<na>", "none", "null":
		return 0, emptyCell
	case "nan", "-nan", "#num!", "#div/0!":
		return math.NaN(), numberCell
	case "inf", "+inf", "infinity":
		return math.Inf(1), numberCell
	case "-inf", "-infinity":
		return math.Inf(-1), numberCell
	}
	if inner := wrapped.FindStringSubmatch(text); inner != nil {
		return parseSpelling(inner[1]+inner[2], false)
	}
	text, isPercentage := strings.CutSuffix(strings.Replace(text, "\u2212", "-", 1), "%")
	text = strings.TrimSpace(text)
	switch {
	case !strings.ContainsAny(text, "0123456789"):
		return 0, textCell
	case decimalComma && commaNumber.MatchString(text):
		text = commaToPlain.Replace(text)
	case pointNumber.MatchString(text):
		text = pointToPlain.Replace(text)
	case commaNumber.MatchString(text):
		text = commaToPlain.Replace(text)
	default:
		return 0, textCell
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(number, 0) {
		return 0, textCell
	}
	if isPercentage {
		number /= 100
	}
	return number, numberCell
}

// decimalMarks counts the cells that can only be read with a decimal point, and only with a decimal comma.
type decimalMarks struct{ points, commas int }

func (m *decimalMarks) see(cell string) {
	if !strings.ContainsAny(cell, ".,") {
		return
	}
	cell = strings.TrimSpace(strings.TrimSuffix(cell, "%"))
	switch point, comma := pointNumber.MatchString(cell), commaNumber.MatchString(cell); {
	case point && !comma:
		m.points++
	case comma && !point:
		m.commas++
	}
}
