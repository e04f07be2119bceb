package writers

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// system reads /proc. A process that cannot be read has ended or is another user's, so errors mean "not seen".
type system struct {
	mount  string
	procs  procfs.FS
	booted time.Time
	// pids are in the order in which they were first listed.
	pids []int
}

func openSystem(mount string) *system {
	procs, err := procfs.NewFS(mount)
	if err != nil {
		return nil
	}
	// The time of booting in /proc is in whole seconds, too coarse to tell which of two processes came first.
	var up unix.Timespec
	if unix.ClockGettime(unix.CLOCK_BOOTTIME, &up) != nil {
		return nil
	}
	return &system{mount: mount, procs: procs, booted: time.Now().Add(-time.Duration(up.Nano()))}
}

// process returns the one that has an id now, and whether it is alive.
func (s *system) process(pid int) (process, bool) {
	const (
		forkedNoExec  = 0x40 // PF_FORKNOEXEC
		zombie, dead  = "Z", "X"
		stoppedByUser = "T"
	)
	proc, err := s.procs.Proc(pid)
	if err != nil {
		return process{}, false
	}
	stat, err := proc.Stat()
	if err != nil || stat.State == dead || stat.State == zombie && stat.NumThreads <= 1 {
		return process{}, false
	}
	return process{
		identity:  identity{pid, stat.Starttime},
		parent:    stat.PPID,
		name:      stat.Comm,
		began:     s.booted.Add(time.Duration(stat.Starttime) * tick),
		forked:    stat.Flags&forkedNoExec != 0,
		suspended: stat.State == stoppedByUser,
	}, true
}

func (s *system) stillHolds(h holder) bool {
	target, err := os.Readlink(h.link)
	return err == nil && target == h.target
}

// list returns the ids of all processes, the newest last. Ids wrap round, so their size does not tell.
func (s *system) list() []int {
	procs, err := s.procs.AllProcs()
	if err != nil {
		return nil
	}
	isNew := make(map[int]bool, len(procs))
	for _, proc := range procs {
		isNew[proc.PID] = true
	}
	s.pids = slices.DeleteFunc(s.pids, func(pid int) bool {
		exists := isNew[pid]
		isNew[pid] = false
		return !exists
	})
	for _, proc := range procs {
		if isNew[proc.PID] {
			s.pids = append(s.pids, proc.PID)
		}
	}
	return s.pids
}

// openFile is one that a process has open for writing.
type openFile struct {
	link, target string
	info         os.FileInfo
	// mayOnlyRead is true if it is open for reading too, and not for appending, as a viewer opens a database.
	mayOnlyRead bool
}

// openFiles returns those with certain base names. Others are not touched, since they may lie on a mount that hangs.
func (s *system) openFiles(pid int, names map[string]bool) (files []openFile) {
	proc, err := s.procs.Proc(pid)
	if err != nil {
		return nil
	}
	descriptors, err := proc.FileDescriptors()
	if err != nil {
		return nil
	}
	folder := filepath.Join(s.mount, strconv.Itoa(pid), "fd") + "/"
	for _, descriptor := range descriptors {
		number := strconv.Itoa(int(descriptor))
		target, err := os.Readlink(folder + number)
		if err != nil || !names[filepath.Base(target)] {
			continue
		}
		flags := openFlags(proc, number)
		if flags&unix.O_ACCMODE == unix.O_RDONLY {
			continue
		}
		if info, err := os.Stat(folder + number); err == nil {
			mayOnlyRead := flags&unix.O_ACCMODE == unix.O_RDWR && flags&unix.O_APPEND == 0
			files = append(files, openFile{folder + number, target, info, mayOnlyRead})
		}
	}
	return files
}

func openFlags(proc procfs.Proc, descriptor string) int64 {
	info, err := proc.FDInfo(descriptor)
	if err != nil {
		return unix.O_RDONLY
	}
	flags, _ := strconv.ParseInt(info.Flags, 8, 64) // 0 is read-only
	return flags
}
