package writers

import (
	"slices"
	"strings"
	"time"
)

// tick is the unit in which the system counts when a process began.
const tick = 10 * time.Millisecond

// identity tells a process from a later one that is given the same id.
type identity struct {
	pid       int
	startTick uint64
}

// process is one that is alive.
type process struct {
	identity
	parent int
	name   string
	began  time.Time
	// forked is true if it is a copy of its parent, and has run no program of its own.
	forked    bool
	suspended bool
}

// holder is a process that has some of one run's files open for writing.
type holder struct {
	process
	// ancestors begin with its parent.
	ancestors []process
	files     []string
	// link is the entry in /proc of one of those files, and target is what it pointed to.
	link, target string
}

var (
	shells = strings.Fields("sh bash dash ash zsh ksh csh tcsh fish slurm_script")
	// bystanders copy a run or look at it, or have its files only from the script that started them.
	bystanders = strings.Fields(`rsync rclone scp sftp sftp-server ssh sshd sshd-session sshfs mutagen-agent syncthing unison dropbox
		cp mv dd cat head tail pv tar unzip gunzip zcat curl wget aria2c aws gsutil gcloud azcopy s5cmd kubectl docker git git-lfs
		smbd sqlite3 vi vim nvim nano emacs less sleep evoscope`)
)

func (p process) isShell() bool     { return slices.Contains(shells, p.name) }
func (p process) isBystander() bool { return slices.Contains(bystanders, p.name) }

// isOrphan reports whether the process that it is a copy of has ended.
// A shell's copy is left out, since that is how a script runs something in the background.
func (h holder) isOrphan() bool {
	hasNewParent := len(h.ancestors) == 0 || h.ancestors[0].name != h.name
	return h.forked && hasNewParent && !h.isShell()
}

func (h holder) descendsFrom(other holder) bool {
	return slices.ContainsFunc(h.ancestors, func(p process) bool { return p.identity == other.identity })
}

// worksForOneOf reports whether a program among some holders started it.
func (h holder) worksForOneOf(holders []holder) bool {
	return slices.ContainsFunc(holders, func(other holder) bool { return !other.isShell() && h.descendsFrom(other) })
}

// isCommandOfShell reports whether it has only files of a shell that started it. The script goes on when it ends.
func (h holder) isCommandOfShell(holders []holder) bool {
	return slices.ContainsFunc(holders, func(shell holder) bool {
		isOwn := func(file string) bool { return !slices.Contains(shell.files, file) }
		return shell.isShell() && h.descendsFrom(shell) && !slices.ContainsFunc(h.files, isOwn)
	})
}
