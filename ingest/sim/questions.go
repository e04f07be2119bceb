package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"evoscope/ingest/sim/internal/common"
)

// working is a line of reasoning and the number that it leads to.
type working struct {
	text  string
	value int
}

func reasoned(value int, format string, args ...any) working {
	return working{fmt.Sprintf(format, args...), value}
}

// question is a problem with its solution and the slips that a solver may make.
type question struct {
	text  string
	code  string // Python that prints the answer
	right working
	slips []working
}

// newQuestion depends only on seed and index, so every pass asks the same.
func newQuestion(seed uint64, index int) question {
	kinds := []func(*rand.Rand) question{trailingZeros, powerRemainder, latticePaths, coprimeCount, pageDigits, divisorSum}
	rng := common.NewRand(seed, uint64(1000+index))
	for {
		q := kinds[index%len(kinds)](rng)
		if !slices.ContainsFunc(q.slips, func(w working) bool { return w.value == q.right.value }) {
			return q
		}
	}
}

func trailingZeros(rng *rand.Rand) question {
	n := 130 + rng.IntN(490)
	a, b, c := n/5, n/25, n/125
	return question{
		text:  fmt.Sprintf("How many zeros stand at the end of %d! when it is written in base ten?", n),
		code:  fmt.Sprintf("print(sum(%d // 5**k for k in range(1, 9)))", n),
		right: reasoned(a+b+c, "Twos are plentiful, so count fives, from multiples of 5, 25 and 125: %d + %d + %d.", a, b, c),
		slips: []working{
			reasoned(a, "Each multiple of 5 up to %d brings one zero, and there are %d.", n, a),
			reasoned(a+b, "Multiples of 5 give %d fives and multiples of 25 another %d.", a, b),
		},
	}
}

func powerRemainder(rng *rand.Rand) question {
	base, exponent, p := 2+rng.IntN(9), 200+rng.IntN(800), common.Pick(rng, []int{13, 17, 19, 23, 29, 31})
	power := func(e int) int {
		v := 1
		for range e {
			v = v * base % p
		}
		return v
	}
	const reduce = "Powers repeat every %d steps modulo %d, so this equals $%d^{%d}$."
	return question{
		text:  fmt.Sprintf("What remainder does $%d^{%d}$ leave on division by %d?", base, exponent, p),
		code:  fmt.Sprintf("print(pow(%d, %d, %d))", base, exponent, p),
		right: reasoned(power(exponent), reduce, p-1, p, base, exponent%(p-1)),
		slips: []working{
			reasoned(power(exponent%p), reduce, p, p, base, exponent%p),
			reasoned(power(exponent+1), reduce, p-1, p, base, exponent%(p-1)+1),
		},
	}
}

func latticePaths(rng *rand.Rand) question {
	paths := func(w, h int) int {
		v := 1
		for i := 1; i <= h; i++ {
			v = v * (w + i) / i
		}
		return v
	}
	w, h, x, y := 5+rng.IntN(4), 5+rng.IntN(3), 2+rng.IntN(2), 1+rng.IntN(3)
	all, before, after := paths(w, h), paths(x, y), paths(w-x, h-y)
	return question{
		text:  fmt.Sprintf("A robot walks from (0, 0) to (%d, %d) in unit steps right or up. How many routes avoid the puddle at (%d, %d)?", w, h, x, y),
		code:  fmt.Sprintf("from math import comb\nprint(comb(%d, %d) - comb(%d, %d) * comb(%d, %d))", w+h, h, x+y, y, w+h-x-y, h-y),
		right: reasoned(all-before*after, "Of %d routes, %d × %d pass through the puddle.", all, before, after),
		slips: []working{
			reasoned(all-before-after, "Of %d routes, remove the %d that reach the puddle and the %d that leave it.", all, before, after),
			reasoned(before*after, "Split the walk at the puddle: %d ways before it and %d after.", before, after),
		},
	}
}

func coprimeCount(rng *rand.Rand) question {
	p, q := common.Pick(rng, []int{3, 5, 7}), common.Pick(rng, []int{11, 13, 17, 19, 23})
	n := p * p * q
	return question{
		text:  fmt.Sprintf("How many fractions k/%d with 0 < k < %d are already in lowest terms?", n, n),
		code:  fmt.Sprintf("from math import gcd\nprint(sum(gcd(k, %d) == 1 for k in range(1, %d)))", n, n),
		right: reasoned(p*(p-1)*(q-1), "As %d = %d² × %d, the totient is %d × %d.", n, p, q, p*(p-1), q-1),
		slips: []working{
			reasoned((p*p-1)*(q-1), "As %d = %d × %d, the totient is %d × %d.", n, p*p, q, p*p-1, q-1),
			reasoned(n-n/p-n/q, "From %d numerators drop %d multiples of %d and %d of %d.", n, n/p, p, n/q, q),
		},
	}
}

func pageDigits(rng *rand.Rand) question {
	n := 150 + rng.IntN(800)
	const count = "Short page numbers take %d digits, and %d pages take three each."
	return question{
		text:  fmt.Sprintf("A book's pages are numbered 1 to %d. How many digits are printed in all?", n),
		code:  fmt.Sprintf("print(sum(len(str(k)) for k in range(1, %d + 1)))", n),
		right: reasoned(189+3*(n-99), count, 189, n-99),
		slips: []working{reasoned(189+3*(n-100), count, 189, n-100), reasoned(187+3*(n-99), count, 187, n-99)},
	}
}

func divisorSum(rng *rand.Rand) question {
	k, p := 3+rng.IntN(4), common.Pick(rng, []int{11, 13, 19, 29, 37})
	n, twos := p<<k, 2<<k-1
	return question{
		text:  fmt.Sprintf("Add up all the positive divisors of %d. What is the total?", n),
		code:  fmt.Sprintf("print(sum(d for d in range(1, %d + 1) if %d %% d == 0))", n, n),
		right: reasoned(twos*(p+1), "As %d = 2^%d × %d, the sum factors as %d × %d.", n, k, p, twos, p+1),
		slips: []working{
			reasoned(twos*(p+1)-n, "The sum factors as %d × %d, less %d itself.", twos, p+1, n),
			reasoned(twos/2*(p+1), "The powers of two add up to %d, and the odd part gives a factor of %d.", twos/2, p+1),
		},
	}
}
