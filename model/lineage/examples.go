package lineage

// Example is a program's score on one of the examples that all programs are validated on. Higher is better.
type Example struct {
	ID    string
	Score float64
}

// Contest compares two programs on the examples that both were scored on.
type Contest struct {
	Won, Lost []ExampleChange
	Tied      int
}

// ExampleChange is an example on which two programs differ.
type ExampleChange struct {
	ID            string
	Before, After float64
}

// Compared returns the number of examples that the two have in common.
func (c Contest) Compared() int { return len(c.Won) + len(c.Lost) + c.Tied }

// Against compares a program with another, which may be nil, example by example.
func (p *Program) Against(base *Program) Contest {
	var contest Contest
	if base == nil {
		return contest
	}
	before := map[string]float64{}
	for _, example := range base.Detail().Examples {
		before[example.ID] = example.Score
	}
	for _, example := range p.Detail().Examples {
		was, shared := before[example.ID]
		change := ExampleChange{ID: example.ID, Before: was, After: example.Score}
		switch {
		case !shared:
		case example.Score > was:
			contest.Won = append(contest.Won, change)
		case example.Score < was:
			contest.Lost = append(contest.Lost, change)
		case example.Score == was: // and neither is NaN
			contest.Tied++
		}
	}
	return contest
}

// Front is the Pareto front over the validation examples.
type Front struct {
	// Members are the programs that are best on some example, in the start's order.
	Members []FrontMember
	// Examples is how many there are, and Ceiling the mean of the best score on each.
	Examples int
	Ceiling  float64
	// LeftOut counts the programs whose scores by example are not on record.
	LeftOut int
}

// FrontMember is a program's place on the front.
type FrontMember struct {
	*Program
	// Best counts the examples on which none is better, and Alone those on which all others are worse.
	Best, Alone int
}

// Front works out the start's Pareto front. It has no members if no program is scored by example.
func (s *Start) Front() Front {
	type record struct {
		score   float64
		holders int
	}
	var front Front
	var records []record
	place := map[string]int{}
	scores := make([][]Example, len(s.Programs))
	for i, p := range s.Programs {
		scores[i] = p.Detail().Examples
		if len(scores[i]) == 0 {
			front.LeftOut++
		}
		for _, example := range scores[i] {
			at, seen := place[example.ID]
			switch {
			case !finite(example.Score):
			case !seen:
				place[example.ID] = len(records)
				records = append(records, record{example.Score, 1})
			case example.Score > records[at].score:
				records[at] = record{example.Score, 1}
			case example.Score == records[at].score:
				records[at].holders++
			}
		}
	}
	front.Examples = len(records)
	for _, best := range records {
		front.Ceiling += best.score / float64(len(records))
	}
	for i, p := range s.Programs {
		member := FrontMember{Program: p}
		for _, example := range scores[i] {
			if at, seen := place[example.ID]; seen && example.Score == records[at].score {
				member.Best++
				if records[at].holders == 1 {
					member.Alone++
				}
			}
		}
		if member.Best > 0 {
			front.Members = append(front.Members, member)
		}
	}
	return front
}
