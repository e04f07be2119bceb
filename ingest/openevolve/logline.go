package openevolve

import (
	"bytes"
	"slices"
	"time"
)

// logEntry is one line. Without a stamp, it continues the message before it.
type logEntry struct {
	stamp, message []byte
	// logger is nil in the console's copy of a log, which leaves it out.
	logger, level []byte
	line          int
	afterLoss     bool // something before it was cut
}

const (
	stampLayout = "2006-01-02 15:04:05,000"
	loggerMark  = " - openevolve"
)

var (
	levels = []string{"INFO", "WARNING", "ERROR", "DEBUG", "CRITICAL"}
	// modules end the names of the framework's loggers, also in a fork that has renamed its package.
	modules = []string{".controller", ".process_parallel", ".iteration", ".evaluator", ".database", ".llm.ensemble", ".llm.openai"}
)

// splitLogLine takes apart "<stamp> - <logger> - <LEVEL> - <message>", with or without the logger.
func splitLogLine(line []byte) logEntry {
	const n = len(stampLayout)
	separator := []byte(" - ")
	if len(line) <= n || line[4] != '-' || line[19] != ',' || !bytes.HasPrefix(line[n:], separator) {
		return logEntry{message: line}
	}
	first, rest, _ := bytes.Cut(line[n+len(separator):], separator)
	if slices.Contains(levels, string(first)) {
		return logEntry{stamp: line[:n], level: first, message: rest}
	}
	level, message, _ := bytes.Cut(rest, separator)
	return logEntry{stamp: line[:n], logger: first, level: level, message: message}
}

func (e logEntry) time() float64 {
	at, err := time.Parse(stampLayout, string(e.stamp))
	if err != nil {
		return 0
	}
	return float64(at.UnixMilli()) / 1e3
}

// mayBeOwn reports whether the framework, and not an evaluator or a library, may have written the line.
func (e logEntry) mayBeOwn() bool {
	if e.logger == nil || bytes.HasPrefix(e.logger, []byte("openevolve")) {
		return true
	}
	return slices.ContainsFunc(modules, func(module string) bool { return bytes.HasSuffix(e.logger, []byte(module)) })
}

// isRoutine reports whether the line's level is below that of a warning.
func (e logEntry) isRoutine() bool {
	return string(e.level) == "INFO" || string(e.level) == "DEBUG"
}

// gluedStamp returns the offset of the last line that begins inside this one, or 0.
func gluedStamp(line []byte) (offset int) {
	const n = len(stampLayout)
	mark := []byte(loggerMark)
	for at := min(n+1, len(line)); ; at++ {
		i := bytes.Index(line[at:], mark)
		if i < 0 {
			return offset
		}
		at += i
		if splitLogLine(line[at-n:]).time() > 0 {
			offset = at - n
		}
	}
}
