// Package noquery keeps Bubble Tea from asking the terminal for its background
// when it is imported. A terminal that does not answer would stall every command
// for five seconds, and swallow the keys typed meanwhile.
//
// Go initialises packages in order of import path once their own imports are
// done, so this runs after Lip Gloss and before Bubble Tea, as long as it imports
// nothing else. A test through a silent terminal guards that.
package noquery

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
