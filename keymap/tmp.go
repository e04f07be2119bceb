package keymap

const (
	ShowAlert Action = "show-alert"
	ShowLog   Action = "show-log"
	LogLevel  Action = "log-level"
	Events    Scope  = "Events"
)
