package format

import (
	"math"
	"testing"
)

func TestNumbers(t *testing.T) {
	for i, c := range [][2]string{
		{Score(2.63414), "2.6341"}, {Score(0), "0.0000"}, {Score(-0.0832), "-0.0832"}, {Score(0.0012), "0.0012"}, {Score(0.00123456), "0.001235"},
		{Score(1.5e-9), "1.5e-09"}, {Score(1.23456e30), "1.2346e+30"}, {Score(math.NaN()), "-"}, {Score(math.Inf(-1)), "-inf"},
		{ScoreBeside(-0.00155, 0.9), "-0.0015"}, {ScoreBeside(0.00155, 0.002), "0.00155"}, {ScoreBeside(2e-6, 0.9), "2e-06"},
		{Gain(0.19314), "+0.1931"}, {Gain(0), "0"}, {Gain(-2e-6), "-2e-06"},
		{Short(3141.99), "3142.0"}, {Short(0.25), "0.25"}, {Short(1234567), "1,234,567"}, {Short(1e-9), "1e-09"},
		{Exact(0.30000000000000004), "0.30000000000000004"}, {Count(-123456), "-123,456"}, {Step(0.5), "0.5"},
		{Percent(0.001), "<1%"}, {Percent(0.999), ">99%"}, {Percent(1), "100%"}, {Percent(-0.25), "-25%"},
		{Plural(1, "pass"), "1 pass"}, {Plural(2, "branch"), "2 branches"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}
