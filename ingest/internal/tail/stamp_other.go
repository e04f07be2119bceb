//go:build !linux && !darwin

package tail

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
