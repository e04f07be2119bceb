package keymap

// Action is something that a key does. Its text names it in the settings file.
type Action string

// The actions.
const (
	Quit         Action = "quit"
	Suspend      Action = "suspend"
	Help         Action = "help"
	Back         Action = "back"
	Screen       Action = "screen"
	NextPane     Action = "next-pane"
	PreviousPane Action = "previous-pane"
	Enlarge      Action = "enlarge"
	Warnings     Action = "warnings"
	ShowAlert    Action = "show-alert"
	ShowLog      Action = "show-log"
	LogLevel     Action = "log-level"
	Follow       Action = "follow"
	RunList      Action = "run-list"
	NextRun      Action = "next-run"
	PreviousRun  Action = "previous-run"
	Export       Action = "export"

	Down     Action = "down"
	Up       Action = "up"
	Left     Action = "left"
	Right    Action = "right"
	Top      Action = "top"
	Bottom   Action = "bottom"
	HalfDown Action = "half-page-down"
	HalfUp   Action = "half-page-up"
	PageDown Action = "page-down"
	PageUp   Action = "page-up"

	Open     Action = "open"
	Toggle   Action = "toggle"
	FoldAll  Action = "fold-all"
	Search   Action = "search"
	Filter   Action = "filter"
	Next     Action = "next"
	Previous Action = "previous"
	GoTo     Action = "go-to"
	Sort     Action = "sort"
	Reverse  Action = "reverse"

	Best        Action = "best"
	Parent      Action = "parent"
	Child       Action = "child"
	LargestGain Action = "largest-gain"
	Mark        Action = "mark"
	MarkSeed    Action = "mark-seed"
	NextStart   Action = "next-start"
	Rank        Action = "rank"
	TreeOrList  Action = "tree-or-list"

	NextTab         Action = "next-tab"
	PreviousTab     Action = "previous-tab"
	ShowDiff        Action = "show-diff"
	ShowPrompt      Action = "show-prompt"
	ShowResponse    Action = "show-response"
	ShowCode        Action = "show-code"
	ShowBlame       Action = "show-blame"
	Compare         Action = "compare"
	SideBySide      Action = "side-by-side"
	Wrap            Action = "wrap"
	ScrollDown      Action = "scroll-down"
	ScrollUp        Action = "scroll-up"
	NextSection     Action = "next-section"
	PreviousSection Action = "previous-section"
	Copy            Action = "copy"
	Edit            Action = "edit"

	CursorLeft  Action = "cursor-left"
	CursorRight Action = "cursor-right"
	ZoomIn      Action = "zoom-in"
	ZoomOut     Action = "zoom-out"
	PanLeft     Action = "pan-left"
	PanRight    Action = "pan-right"
	Reset       Action = "reset"
	Smooth      Action = "smooth"
	LogScale    Action = "log-scale"
	Clip        Action = "clip"
	XAxis       Action = "x-axis"
	YAxis       Action = "y-axis"
	Split       Action = "split"
	LogX        Action = "log-x"
	YRange      Action = "y-range"
	AddMetric   Action = "add-metric"

	NextSplit    Action = "next-split"
	FollowPrompt Action = "follow-prompt"
	ShowGroup    Action = "show-group"

	ChooseAll Action = "choose-all"
	GroupBy   Action = "group-by"
	Metric    Action = "metric"
)

// Scope is a part of the interface in which some keys apply. Its text is its heading in the help.
type Scope string

// The scopes.
const (
	Everywhere Scope = "Everywhere"
	Moving     Scope = "Moving"
	Programs   Scope = "Programs"
	Tree       Scope = "Lineage tree"
	Lists      Scope = "Lists"
	Inspector  Scope = "Inspector, from any pane beside it"
	Reading    Scope = "Text, from any pane beside it"
	Text       Scope = "Text, with the focus on it"
	Grid       Scope = "Population"
	Scatter    Scope = "Metric against metric"
	Events     Scope = "Events"
	Console    Scope = "Console"
	Spending   Scope = "Best by cost"
	Curves     Scope = "Curves"
	Axes       Scope = "Chart axes"
	Records    Scope = "Records"
	Log        Scope = "Training log"
	Runs       Scope = "Run list"
	Comparing  Scope = "Comparing runs"
	ToRollouts Scope = "Curves of a run with rollouts"
	Rollouts   Scope = "Rollouts, prompts and habits"
	Groups     Scope = "Rollouts of a step"
	Prompts    Scope = "Prompts"
	Habits     Scope = "Habits"
	Attempts   Scope = "AlphaApollo attempts"
)

// table gives, for each binding: its action, its keys, its word in the footer if it is shown there, and its help.
var table = []section{
	{Everywhere, []row{
		{Screen, "1 2 3 4 5 6 7 8 9", "", "go to a screen"},
		{NextPane, "tab", "next pane", "focus the next pane"},
		{PreviousPane, "shift+tab", "", "focus the previous pane"},
		{Enlarge, "+", "", "enlarge the pane, or restore it"},
		{Back, "esc", "", "go back; cancel a search, filter or mark"},
		{Follow, "F", "follow", "follow the newest program, step or attempt"},
		{Export, "x", "export", "export, and show the command that does the same"},
		{ShowAlert, "A", "", "the next alert: its advice, and its evidence"},
		{Warnings, "!", "", "list the warnings"},
		{RunList, "0", "", "go to the list of runs"},
		{NextRun, ")", "", "open the next run"},
		{PreviousRun, "(", "", "open the previous run"},
		{Help, "?", "help", "show the common tasks, and all keys"},
		{Suspend, "ctrl+z", "", "suspend"},
		{Quit, "q ctrl+c", "quit", "quit"},
	}},
	{Moving, []row{
		{Down, "j down", "", "down"},
		{Up, "k up", "", "up"},
		{Left, "h left", "", "left, or fold"},
		{Right, "l right", "", "right, or unfold"},
		{Top, "g home", "", "to the first"},
		{Bottom, "G end", "", "to the last"},
		{HalfDown, "ctrl+d", "", "half a page down"},
		{HalfUp, "ctrl+u", "", "half a page up"},
		{PageDown, "pgdown ctrl+f", "", "a page down"},
		{PageUp, "pgup ctrl+b", "", "a page up"},
	}},
	{Programs, []row{
		{NextStart, "S", "start", "switch to the next start, or choose among many"},
		{Best, "b", "best", "select the best program"},
		{Next, "n", "next ★", "next new best; with a search or filter, next match"},
		{Previous, "N", "", "previous new best or match"},
		{LargestGain, "i", "top gain", "select the largest gain toward the best, then the next"},
		{Parent, "p", "", "select the parent"},
		{Child, "c", "", "select the child that leads to the best descendant"},
		{Mark, "m", "mark", "mark this program, to compare others with it"},
		{MarkSeed, "M", "", "mark the initial program"},
		{Search, "/", "search", "search the whole run; code: or prompt: in front narrows it"},
		{Filter, "f", "filter", "filter programs, as in score>0.8 island=2 gain>0"},
		{Rank, "r", "", "rank by another metric, higher or lower"},
		{GoTo, ":", "", "go to an iteration or id"},
	}},
	{Tree, []row{
		{Toggle, "space", "", "fold or unfold a branch"},
		{FoldAll, "z", "", "unfold or fold all branches"},
		{TreeOrList, "t", "", "switch between the tree and a flat list"},
		{Sort, "o", "", "sort the flat list"},
		{Reverse, "O", "", "reverse the order"},
	}},
	{Lists, []row{
		{Open, "enter", "open", "open what is selected"},
	}},
	{Inspector, []row{
		{NextTab, "]", "next view", "next view of it: diff, prompt, response, code and so on"},
		{PreviousTab, "[", "", "previous view"},
		{ShowPrompt, "P", "prompt", "show the prompt"},
		{ShowResponse, "R", "", "show the response, with a verdict on each edit"},
		{ShowDiff, "D", "", "show the diff"},
		{ShowCode, "C", "", "show the code"},
		{ShowBlame, "B", "", "show which ancestor wrote each line"},
		{Compare, "d", "diff on/off", "show the prompt or response as a diff from the parent's or mark's, or not"},
		{SideBySide, "v", "", "unified or side-by-side diffs"},
	}},
	{Reading, []row{
		{ScrollDown, "J", "", "scroll down"},
		{ScrollUp, "K", "", "scroll up"},
		{NextSection, "}", "", "next hunk or heading"},
		{PreviousSection, "{", "", "previous hunk or heading"},
		{Wrap, "w", "", "wrap long lines, or not"},
		{Copy, "y", "", "copy the text"},
		{Edit, "e", "", "open a copy in $EDITOR"},
	}},
	{Text, []row{
		{Toggle, "space", "fold", "fold or unfold a section"},
		{Open, "enter", "", "the same; in blame, go to that ancestor"},
		{FoldAll, "z", "fold all", "fold or unfold all sections"},
		{Search, "/", "find", "find in this text"},
		{Next, "n", "", "next match"},
		{Previous, "N", "", "previous match"},
	}},
	{Grid, []row{
		{Open, "enter", "open", "open the program in a cell, or an island's best"},
		{PreviousTab, "[", "earlier", "previous checkpoint"},
		{NextTab, "]", "later", "next checkpoint"},
		{XAxis, "X", "axis", "choose the feature across"},
		{YAxis, "Y", "", "choose the feature upward"},
	}},
	{Scatter, []row{
		{XAxis, "X", "x metric", "choose the metric across"},
		{YAxis, "Y", "y metric", "choose the metric upward"},
		{Open, "enter", "open", "open the selected program"},
	}},
	{Events, []row{
		{ShowLog, "v", "log", "switch between the events and the run's own log"},
		{LogLevel, "L", "level", "in the log: all lines, warnings and errors, or errors"},
	}},
	{Spending, []row{
		{XAxis, "X", "axis", "go on to dollars, tokens or time"},
	}},
	{Curves, []row{
		{Open, "enter", "enlarge", "open a section, or enlarge a chart; there, left and right move one point"},
		{Search, "/", "filter", "filter metrics: fuzzy, or a regular expression"},
		{Split, "v", "split", "one line, or one for each start, island or branch"},
		{Smooth, "s", "smooth", "smooth more, and then not at all"},
		{CursorRight, ".", "cursor", "move the cursor right"},
		{CursorLeft, ",", "", "move the cursor left"},
		{AddMetric, "a", "add metric", "draw another metric on this chart, or take it off"},
		{Toggle, "space", "pin", "pin a chart to the front"},
		{XAxis, "X", "", "choose the X axis"},
		{GoTo, ":", "", "go to a step"},
	}},
	{Axes, []row{
		{ZoomIn, "z", "zoom", "zoom in on the cursor"},
		{ZoomOut, "Z", "", "zoom out"},
		{PanLeft, "<", "", "pan left"},
		{PanRight, ">", "", "pan right"},
		{Reset, "=", "", "reset the zoom and the Y range"},
		{LogScale, "L", "log", "log or linear Y"},
		{LogX, "ctrl+x", "", "log or linear X"},
		{YRange, "Y", "Y range", "set the range of Y"},
		{Clip, "O", "", "clip outliers, or not"},
	}},
	{Log, []row{
		{Metric, "m", "headline", "choose the headline metric, and whether higher or lower is better"},
		{NextStart, "S", "start", "switch to the other start, or choose among many"},
	}},
	{Console, []row{
		{LogLevel, "L", "level", "all lines, warnings and errors, or errors"},
		{GoTo, ":", "go to step", "go to what was printed at a step"},
	}},
	{Records, []row{
		{Next, "n", "next correction", "next step at which a value was corrected"},
		{Previous, "N", "", "previous correction"},
		{GoTo, ":", "go to step", "go to a step"},
	}},
	{Runs, []row{
		{Open, "enter", "open", "open the run, or unfold a group"},
		{Toggle, "space", "choose", "choose runs to compare; in the table, mark two to see their diff"},
		{ChooseAll, "a", "", "choose all or none"},
		{Search, "/", "filter", "filter, as in lr>0.0005 accuracy>0.8, or by name or status"},
		{Sort, "o", "sort", "sort"},
		{Reverse, "O", "", "reverse the order"},
	}},
	{Comparing, []row{
		{GroupBy, "b", "group by", "group runs by seed, by settings, or not at all"},
		{Metric, "m", "metric", "choose the metric to compare on, and whether higher or lower is better"},
		{Rank, "r", "rank by", "rank by the last tenth, the last value, the best or a common point"},
		{NextTab, "]", "next task", "next environment or data set"},
		{PreviousTab, "[", "", "previous one"},
	}},
	{ToRollouts, []row{
		{Open, "enter", "rollouts", "open the rollouts at the cursor"},
	}},
	{Rollouts, []row{
		{Search, "/", "search", "draw the share of completions that have a text; prompt: in front searches prompts"},
		{FollowPrompt, "p", "this prompt", "follow this prompt through training, early beside late"},
		{Mark, "m", "mark", "mark this completion, to compare others with it"},
		{NextSplit, "S", "split", "switch between training and validation"},
	}},
	{Groups, []row{
		{CursorRight, ".", "next step", "next step; so does right"},
		{CursorLeft, ",", "", "previous step; so does left"},
		{GoTo, ":", "", "go to a step"},
		{Sort, "o", "sort", "sort the groups"},
		{Reverse, "O", "", "reverse the order"},
	}},
	{Prompts, []row{
		{Filter, "f", "filter", "show only the prompts that were lost, never solved or solved"},
	}},
	{Habits, []row{
		{ShowGroup, "c", "its group", "show this match among the other completions of its group"},
	}},
	{Attempts, []row{
		{Filter, "f", "filter", "show only: fixed, lost, never solved, verifiers wrong or split"},
		{Next, "n", "next", "next match; with no filter or search, next fixed or lost answer"},
		{Previous, "N", "", "previous match"},
		{Parent, "p", "", "select the previous round"},
		{Mark, "m", "mark", "mark this attempt, to compare others with it"},
		{Search, "/", "search", "search the whole run"},
		{GoTo, ":", "", "go to an attempt by its id"},
	}},
}
