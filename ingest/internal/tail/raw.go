package tail

import "io"

// WithBytes calls use with the file as it is, undecoded, for a format that is read by addresses. Any goroutine may call it.
func (f *File) WithBytes(use func(raw io.ReaderAt, size int64) error) error {
	raw, err := f.raw.open()
	if err != nil {
		return err
	}
	defer raw.Close()
	info, err := raw.Stat()
	if err != nil {
		return err
	}
	return use(raw, info.Size())
}
