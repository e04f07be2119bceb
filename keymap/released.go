package keymap

import "slices"

// firstActions are those of the first release. A settings file written for it may use
// any key that was free then, so the default keys of all other actions give way.
var firstActions = []Action{
	Quit, Suspend, Help, Back, Screen, NextPane, PreviousPane, Enlarge, Warnings, Follow, RunList, NextRun, PreviousRun,
	Export, Down, Up, Left, Right, Top, Bottom, HalfDown, HalfUp, PageDown, PageUp, Open, Toggle, FoldAll, Search, Filter,
	Next, Previous, GoTo, Sort, Reverse, Best, Parent, Child, LargestGain, Mark, MarkSeed, NextStart, Rank, TreeOrList,
	NextTab, PreviousTab, ShowDiff, ShowPrompt, ShowResponse, ShowCode, ShowBlame, Compare, SideBySide, Wrap, ScrollDown,
	ScrollUp, NextSection, PreviousSection, Copy, Edit, CursorLeft, CursorRight, ZoomIn, ZoomOut, PanLeft, PanRight, Reset,
	Smooth, LogScale, Clip, XAxis, YAxis, Split, ChooseAll, GroupBy, Metric,
}

// MakeRoom takes the keys that a user gave to some actions away from newer actions that have them by default.
func (m *Map) MakeRoom(chosen []Action) {
	var taken []string
	for _, action := range chosen {
		taken = append(taken, m.Keys(action)...)
	}
	isTaken := func(key string) bool { return slices.Contains(taken, key) }
	for _, bindings := range m.bindings {
		for i, b := range bindings {
			if !slices.Contains(firstActions, b.Action) && !slices.Contains(chosen, b.Action) {
				bindings[i].Binding = bind(slices.DeleteFunc(slices.Clone(b.Keys()), isTaken), b.Help().Desc)
			}
		}
	}
}
