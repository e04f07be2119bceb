package ideas

import (
	"maps"
	"math"
	"slices"
)

// standing is what a whole run says of a term.
type standing struct {
	term
	// tries counts those that have it as a clue. The others count the clues that are so.
	tries, named, spoken, proven int
	technique                    bool
	// isRife is true if so many tries have it that it sets few apart.
	isRife bool
	// support is the number that stood behind it in the last vote.
	support int
	// peak is its greatest weight in any of them.
	peak float32
	// members are the tries that it is the idea of, by their index.
	members []int
}

// group is some tries with one idea.
type group struct {
	name string
	// terms are those that its tries chose, and core is the one that most of them have. Tuning has none.
	terms   []term
	core    term
	members []int
}

// groupsOf gives each try at most one group. The same evidence in the same order gives the same groups.
// leads says which tries were new bests.
func groupsOf(tries []*evidence, leads []bool, seed vocabulary) []group {
	chosen := choose(tries, standingsOf(tries, seed))
	var groups []group
	// Joining changes names, which may then be alike in turn.
	for _, g := range withoutNamesakes(tries, withoutNamesakes(tries, merged(tries, chosen))) {
		slices.Sort(g.members)
		core, name := nameOf(g, tries)
		if !g.isIdea(name, tries, leads, seed) {
			continue
		}
		g.core, g.name = core, name.phrase()
		g.terms = append(g.terms, name.essence())
		groups = append(groups, g)
	}
	return append(groups, tunings(tries)...)
}

// isIdea asks the more tries of a group, the less its name says. One is enough if it plainly did
// something well known, or plainly names and says what it did and gave a new best.
func (g group) isIdea(name *usage, tries []*evidence, leads []bool, seed vocabulary) bool {
	const plainWeight, plainTechniqueWeight, mainShare, enoughForAnyName = 8, 40, 0.8, 4
	if len(g.members) >= enoughForAnyName {
		return true
	}
	if !name.speaksForItself() || !name.isDeclared && seed.isOrdinary(name.term) {
		return false
	}
	first := g.members[0]
	switch len(g.members) {
	case 1:
		c := tries[first].clueOf(g.terms[0])
		if c.weight < mainShare*tries[first].clues[0].weight {
			return false
		}
		return c.technique && c.weight >= plainTechniqueWeight || leads[first] && c.named && c.spoken && c.weight >= plainWeight
	case 2:
		return slices.ContainsFunc(g.members, func(i int) bool {
			c := tries[i].clueOf(g.terms[0])
			return c != nil && c.named
		})
	}
	return true
}

// standingsOf returns the terms that may be an idea.
func standingsOf(tries []*evidence, seed vocabulary) map[term]*standing {
	standings := map[term]*standing{}
	examined := 0
	for _, try := range tries {
		examined += min(len(try.clues), 1)
		for _, c := range try.clues {
			if seed.inCode[c.term] || c.inherited && seed.anywhere[c.term] {
				continue // it belongs to the task, and to put it back is no idea
			}
			s := standings[c.term]
			if s == nil {
				s = &standing{term: c.term}
				standings[c.term] = s
			}
			s.tries++
			s.peak = max(s.peak, c.weight)
			s.technique = c.technique
			if c.proven {
				s.proven++
			}
			if c.named {
				s.named++
			}
			if c.spoken || c.imported || c.technique {
				s.spoken++
			}
		}
	}
	maps.DeleteFunc(standings, func(_ term, s *standing) bool { return !s.mayBeIdea(examined, seed) })
	for _, s := range standings {
		s.isRife = 3*s.tries > examined
	}
	return standings
}

func (s *standing) mayBeIdea(examined int, seed vocabulary) bool {
	const fewToJudge = 6
	if s.technique {
		return true
	}
	// Words that most tries share are the model's manner. A library that most import anew is an idea all the same.
	isManner := examined >= fewToJudge && 2*(s.tries-s.named) > examined
	isOnlyAWord := !s.isPair() && 6*s.named < s.tries
	isOnlyAPhrase := seed.isOrdinary(s.term) && (2*s.named < s.tries || s.spoken == 0)
	isAbbreviation := !s.isPair() && len(s.first.Value()) <= shortestWord && s.spoken == 0
	return 3*s.proven >= s.tries && !isAbbreviation && !isManner && !isOnlyAWord && !isOnlyAPhrase
}

// choose lets the tries vote: first by how many have each term, and then by how many chose it.
// It returns the terms that were chosen, the most often first.
func choose(tries []*evidence, standings map[term]*standing) (chosen []*standing) {
	const votes = 3
	for _, s := range standings {
		s.support = s.tries
	}
	ballots := make([][]option, len(tries))
	for i, try := range tries {
		ballots[i] = optionsOf(try, standings)
	}
	for range votes {
		for _, s := range chosen {
			s.members = nil
		}
		chosen = nil
		for i, options := range ballots {
			s := choiceAmong(options)
			if s == nil {
				continue
			}
			if len(s.members) == 0 {
				chosen = append(chosen, s)
			}
			s.members = append(s.members, i)
		}
		for _, s := range standings {
			s.support = len(s.members)
		}
	}
	slices.SortStableFunc(chosen, func(a, b *standing) int { return len(b.members) - len(a.members) })
	return chosen
}

// option is a term that a try may choose, with its weight there.
type option struct {
	*standing
	weight float32
}

// optionsOf leaves out a try's slight clues. A term that is plainly the point of another try needs less proof in this one.
func optionsOf(try *evidence, standings map[term]*standing) (options []option) {
	const leastWeight = 2.9
	for _, c := range try.clues {
		if c.weight < leastShare*try.clues[0].weight {
			break
		}
		if s := standings[c.term]; s != nil && c.central && c.weight*s.peak >= leastWeight*leastWeight {
			options = append(options, option{s, c.weight})
		}
	}
	return options
}

// choiceAmong returns the weightiest option, with a bonus for company, or nil.
func choiceAmong(options []option) (choice *standing) {
	const neverSpoken, alone, rife = 0.6, 0.5, 0.6
	highest := 0.0
	for _, o := range options {
		if o.support == 0 {
			continue
		}
		// Company counts for little beyond the first, or the commonest word would swallow every sharper one.
		appeal := float64(o.weight) * (1 + math.Log(float64(o.support))/5)
		if o.support == 1 {
			appeal *= alone
		}
		if o.spoken == 0 {
			appeal *= neverSpoken
		}
		if o.isRife {
			appeal *= rife
		}
		if appeal > highest {
			choice, highest = o.standing, appeal
		}
	}
	return choice
}

// merged joins a group to a larger one if their terms go together, as "njit" and "numba" do:
// most of its tries have the other's term, and many of the other's have its own.
func merged(tries []*evidence, chosen []*standing) []group {
	var groups []group
	var common [][]term // in each group's first tries
	groupOf := map[term]int{}
	for _, s := range chosen {
		at := len(groups)
		for _, t := range termsInShare(tries, s.members, 0.75) {
			if other, known := groupOf[t]; known && slices.Contains(common[other], s.term) {
				at = min(at, other)
			}
		}
		if at == len(groups) {
			groups = append(groups, group{})
			common = append(common, termsInShare(tries, s.members, 0.3))
			groupOf[s.term] = at
		}
		groups[at].terms = append(groups[at].terms, s.term)
		groups[at].members = append(groups[at].members, s.members...)
	}
	return groups
}

// withoutNamesakes joins two groups if one's name has all that the other's says, as "hexagonal lattice" has of "hexagonal pattern".
func withoutNamesakes(tries []*evidence, groups []group) (joined []group) {
	byEssence, bySense := map[term]int{}, map[term]int{}
	for _, g := range groups {
		_, name := nameOf(g, tries)
		at, known := bySense[name.essence()]
		for _, sense := range name.senses() {
			if other, found := byEssence[sense]; found && (!known || other < at) {
				at, known = other, true
			}
		}
		if !known {
			byEssence[name.essence()] = len(joined)
			for _, sense := range name.senses() {
				if _, taken := bySense[sense]; !taken {
					bySense[sense] = len(joined)
				}
			}
			joined = append(joined, g)
			continue
		}
		joined[at].terms = append(joined[at].terms, g.terms...)
		joined[at].members = append(joined[at].members, g.members...)
	}
	return joined
}

// termsInShare returns the terms that are central to at least a share of some tries.
func termsInShare(tries []*evidence, members []int, share float64) (shared []term) {
	counts := map[term]int{}
	needed := int(math.Ceil(share * float64(len(members))))
	for _, i := range members {
		for _, c := range tries[i].clues {
			if !c.central {
				continue
			}
			counts[c.term]++
			if counts[c.term] == needed {
				shared = append(shared, c.term)
			}
		}
	}
	return shared
}

func tunings(tries []*evidence) (groups []group) {
	groupOf := map[string]int{}
	for i, try := range tries {
		if try.tuned == "" {
			continue
		}
		at, known := groupOf[try.tuned]
		if !known {
			at = len(groups)
			groupOf[try.tuned] = at
			groups = append(groups, group{name: try.tuned})
		}
		groups[at].members = append(groups[at].members, i)
	}
	return groups
}
