package rollouts

import "strings"

// Preamble returns the instructions with which the questions of a step's first groups all begin, or "". It loads their text.
func (s *Step) Preamble() string {
	const compared, shortest = 8, 24
	shared, differs := "", false
	for i, group := range s.Groups[:min(len(s.Groups), compared)] {
		t, err := group.Rollouts[0].Text()
		if err != nil {
			return ""
		}
		question := t.Question()
		if i == 0 {
			shared = question
		}
		same := 0
		for same < min(len(shared), len(question)) && shared[same] == question[same] {
			same++
		}
		differs = differs || shared != question
		shared = shared[:same]
	}
	shared = shared[:strings.LastIndexAny(shared, " \n")+1]
	if !differs || len(shared) < shortest {
		return ""
	}
	return shared
}
