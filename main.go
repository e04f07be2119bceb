// Command evoscope explores evolution and RL experiments in a terminal.
package main

import (
	"os"

	"evoscope/ui/cli"
)

// version is set by the release build.
var version string

func main() { os.Exit(cli.Main(version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
