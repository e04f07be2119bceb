package tail

import (
	"errors"
	"io/fs"

	"evoscope/model"
)

// Sink carries a source's findings to the model.
type Sink struct {
	// Apply has a change made to the source's run, on the model's goroutine.
	Apply func(func(*model.Run))
	// Advance reports, from 0 to 1, how much of the source the current read has covered.
	Advance func(share float64)
	// Once is true if the source will not be read again, so that nothing need be kept to notice a change.
	Once bool
}

// Unreadable describes a failure to read a file.
func Unreadable(path string, err error) *model.Warning {
	if errors.Is(err, ErrTooLarge) {
		return &model.Warning{File: path, Line: 1, Message: err.Error()}
	}
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return &model.Warning{File: path, Message: "cannot be read: " + err.Error(), Unreadable: true}
}
