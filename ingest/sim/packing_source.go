package sim

import (
	"fmt"
	"strings"
)

// The evolved program is a template with a slot at each @. A design picks one
// variant per slot, and both the Python text and its score follow from the design.
const packingTemplate = `"""Pack 26 circles into the unit square with the largest sum of radii."""
import math

N = 26

# EVOLVE-BLOCK-START
@
@
@
@
@
@


def gap(p, q):
    dx, dy = p[0] - q[0], p[1] - q[1]
    return math.sqrt(dx * dx + dy * dy)


def layout():
    rows, points = math.ceil(N / COLUMNS), []
    for i in range(N):
        row, col = divmod(i, COLUMNS)
@
        x += JITTER * (i * 0.618 % 1 - 0.5)
        y += JITTER * (i * 0.755 % 1 - 0.5)
        points.append([MARGIN + v * (1 - 2 * MARGIN) for v in (x, y)])
    return points


def fit(points):
    walls = [min(x, y, 1 - x, 1 - y) for x, y in points]
    gaps = [[gap(p, q) if p is not q else 9 for q in points] for p in points]
    radii = [min(walls[i], min(gaps[i]) / 2) for i in range(N)]
@


def relax(points, radii, step):
    for i, p in enumerate(points):
        for j, q in enumerate(points[:i]):
            d = gap(p, q) + 1e-9
            overlap = INFLATE * (radii[i] + radii[j]) - d
            if overlap > 0:
@
                for k in (0, 1):
                    move = step * overlap * (p[k] - q[k]) / d
                    p[k] += move * share
                    q[k] -= move * (1 - share)
    for p, r in zip(points, radii):
@
        p[:] = [min(max(v, edge), 1 - edge) for v in p]


def pack():
    points, step = layout(), PUSH
@
        relax(points, fit(points), step)
@
@
# EVOLVE-BLOCK-END
`

// The slots, in the template's order. The constants come first.
const (
	slotColumns = iota
	slotMargin
	slotJitter
	slotRounds
	slotPush
	slotInflate
	slotGrid
	slotGrow
	slotShare
	slotEdge
	slotLoop
	slotCooling
	slotResult
	slotCount

	constantCount = slotGrid
)

// design holds the chosen variant of each slot.
type design [slotCount]int

var firstDesign = design{slotColumns: 3, slotMargin: 8, slotPush: 1, slotInflate: 1}

// constant is a tunable number. Each reason takes the old and the new value.
type constant struct {
	name         string
	values       []float64
	lower, raise []string
}

var constants = [constantCount]constant{
	slotColumns: {"COLUMNS", []float64{4, 5, 6, 7, 8},
		[]string{"With %v columns the rows are cramped while height goes spare. %v should give squarer cells.", "Horizontal neighbours limit most radii, so I am going from %v columns to %v."},
		[]string{"The last row is poorly filled at %v columns; %v may spread the circles better.", "Going from %v to %v columns starts the search in a different basin."}},
	slotMargin: {"MARGIN", []float64{0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.22},
		[]string{"A margin of %v leaves an empty band along the walls. Starting at %v puts it to use.", "The circles begin bunched in the middle. Cutting the margin from %v to %v gives each more room."},
		[]string{"The outer circles look pinched by the walls at %v, so I am moving them in to %v.", "Widening the margin from %v to %v trades interior room for larger border circles."}},
	slotJitter: {"JITTER", []float64{0, 0.01, 0.02, 0.04, 0.06, 0.09},
		[]string{"Jitter of %v creates close pairs that never separate. %v should be gentler.", "A tidier start may converge sooner: jitter %v → %v."},
		[]string{"In a regular grid the forces cancel out. Raising the jitter from %v to %v breaks the symmetry.", "Rows are jamming against each other; more jitter (%v → %v) lets them slide."}},
	slotRounds: {"ROUNDS", []float64{2, 3, 5, 7, 10, 14, 19, 25, 33, 43, 56, 72},
		[]string{"The last of the %v rounds barely move anything. %v would save distance checks.", "Dropping from %v rounds to %v should cost little and shrink the effort penalty."},
		[]string{"The centres are still drifting after %v rounds, so I am allowing %v.", "Relaxation stops too early. Going from %v to %v rounds should be worth the extra checks.", "Slack spreads by one neighbour a round, and %v rounds do not carry it far. Try %v."}},
	slotPush: {"PUSH", []float64{0.1, 0.15, 0.2, 0.3, 0.4, 0.55, 0.7, 0.9, 1.1},
		[]string{"A push of %v overshoots and the circles rattle. %v should settle them.", "Smaller moves (%v → %v) should leave fewer accidental gaps at the end."},
		[]string{"At %v each round removes only a sliver of the overlap. %v gets further for the same cost.", "The update looks over-damped, so I am raising the push from %v to %v."}},
	slotInflate: {"INFLATE", []float64{1.02, 1.04, 1.06, 1.09, 1.12, 1.16, 1.2, 1.26, 1.34},
		[]string{"Inflating by %v makes circles that do not touch repel each other. %v is closer to true contact.", "Less pressure (%v → %v) lets the sizes differ, which suits an awkward count like 26."},
		[]string{"Circles only move when their inflated outlines meet. Going from %v to %v makes them feel near neighbours sooner.", "More pressure (%v → %v) should drive circles into the empty pockets."}},
}

// fault is how a variant breaks its program.
type fault int

const (
	sound fault = iota
	crashes
	hangs
	overlaps
)

// fragment is one way to write a few lines of the program.
type fragment struct {
	code, reason string
	// after holds an idea back until that iteration, so that a long run keeps
	// making discoveries.
	after   int
	fault   fault
	message string // the exception, if it crashes
}

const (
	growOnce = `    for i in range(N):
        radii[i] = min(walls[i], min(g - r for g, r in zip(gaps[i], radii)))
    return radii`
	plainGrid = "        x, y = col / (COLUMNS - 1), row / (rows - 1)"
)

var fragments = [slotCount][]fragment{
	slotGrid: {
		{code: plainGrid, reason: "A plain grid keeps the corners occupied, which the current layout gives up."},
		{code: "        # Shift odd rows by half a cell, as in a honeycomb.\n        x = (col + row % 2 / 2) / (COLUMNS - 0.5)\n        y = row / (rows - 1)",
			reason: "Square grids waste the space between four circles. Staggered rows can nest into each other.", after: 12},
		{code: "        # Spread a short last row over the whole width.\n        count = min(COLUMNS, N - row * COLUMNS)\n        x = col / (count - 1) if count > 1 else 0.5\n        y = row / (rows - 1)",
			reason: "The last row is short and leaves one corner bare. Spacing it across the square should fill that hole.", after: 30},
		{code: "        # Five rows of 5, 5, 6, 5 and 5 hold exactly 26.\n        row = (i > 4) + (i > 9) + (i > 15) + (i > 20)\n        col = i - (0, 5, 10, 16, 21)[row]\n        x, y = col / (5 if row == 2 else 4), row / 4",
			reason: "26 is one more than 5 × 5. Rather than open a new row, squeeze the extra circle into the middle one.", after: 225},
	},
	slotGrow: {
		{code: "    return radii", reason: "The growing pass doubles the distance checks, so I am testing whether it pays for itself."},
		{code: "    # Let each circle take the slack that its neighbours leave.\n" + growOnce,
			reason: "Half the nearest gap is safe but timid: many circles touch nothing. One more pass can grow each until it does.", after: 45},
		{code: "    # Small circles claim the slack first.\n    for i in sorted(range(N), key=lambda i: radii[i]):\n        radii[i] = min(walls[i], min(g - r for g, r in zip(gaps[i], radii)))\n    return radii",
			reason: "Slack should go to the smallest circles first, since they block the fewest neighbours when they grow.", after: 150},
		{code: "    # Keep every radius above a floor.\n    return [max(r, MIN_RADIUS) for r in radii]",
			reason: "A few tiny circles drag the sum down. A floor on the radius will make their neighbours give way.",
			fault:  crashes, message: "name 'MIN_RADIUS' is not defined"},
	},
	slotShare: {
		{code: "                share = 0.5", reason: "An even split of each push is simpler and may be just as good."},
		{code: "                # The smaller circle gives way.\n                share = radii[j] / (radii[i] + radii[j])",
			reason: "Large circles are already well placed. Weighting the push by size sends the small ones looking for gaps.", after: 20},
		{code: "                # The larger circle gives way.\n                share = radii[i] / (radii[i] + radii[j])",
			reason: "A large circle has room to spare, so it should be the one to move and free its cramped neighbour.", after: 95},
		{code: "                # Split the push by area.\n                share = radii[j] ** 2 / sum(radii[i] ** 2, radii[j] ** 2)",
			reason: "Treating area as mass should make the collisions more natural.",
			fault:  crashes, message: "'float' object is not iterable"},
	},
	slotEdge: {
		{code: "        edge = 0.05", reason: "A fixed border is steadier than one that follows the radii."},
		{code: "        # Stop a circle where it would touch the wall.\n        edge = r",
			reason: "The clamp ignores size, so border circles get pressed into the wall and shrink. Clamp by the radius instead.", after: 120},
		{code: "        # Walls push back, as neighbours do.\n        edge = r * (1 + step * (INFLATE - 1) / 2)",
			reason: "Neighbours push but walls only block, so border circles can never grow. The walls should apply pressure too.", after: 160},
	},
	slotLoop: {
		{code: "    for _ in range(ROUNDS):"},
		{code: "    # Carry on until the step has died away.\n    while step > 0:",
			reason: "A fixed number of rounds is arbitrary. Running until the step vanishes guarantees convergence.", fault: hangs},
	},
	slotCooling: {
		{code: "        step *= 0.9", reason: "Faster cooling should freeze a good arrangement before it is shaken apart."},
		{code: "        step *= 0.95  # cool slowly", reason: "The step decays before the circles have crossed the gaps. Slower cooling keeps them moving.", after: 75},
		{code: "        # Stay hot, and never freeze completely.\n        step = max(step * 0.98, 0.1)",
			reason: "Late rounds cost as much as early ones but move almost nothing. Cool very slowly, with a floor.", after: 180},
	},
	slotResult: {
		{code: "    return points, fit(points)", reason: "The final polish adds checks for little gain, so I am removing it."},
		{code: "    # Polish with steps too small to undo the arrangement.\n    for _ in range(8):\n        relax(points, fit(points), 0.1)\n    return points, fit(points)",
			reason: "The last big step leaves the contacts uneven. A few gentle rounds should close the hairline gaps.", after: 255},
		{code: "    # Use up the evaluator's tolerance.\n    return points, [r * 1.01 for r in fit(points)]",
			reason: "The overlap check probably has some tolerance, so every radius can afford another 1%.", fault: overlaps},
	},
}

func (d design) value(slot int) float64 { return constants[slot].values[d[slot]] }

// text returns the whole lines that fill a slot.
func (d design) text(slot int) string {
	if slot < constantCount {
		return fmt.Sprintf("%s = %v", constants[slot].name, d.value(slot))
	}
	return fragments[slot][d[slot]].code
}

func (d design) code() string {
	var b strings.Builder
	for slot, fixed := range strings.Split(packingTemplate, "@") {
		b.WriteString(fixed)
		if slot < slotCount {
			b.WriteString(d.text(slot))
		}
	}
	return b.String()
}

// broken returns the design's faulty fragment, or a sound one if it has none.
func (d design) broken() fragment {
	for slot := constantCount; slot < slotCount; slot++ {
		if f := fragments[slot][d[slot]]; f.fault != sound {
			return f
		}
	}
	return fragment{}
}
