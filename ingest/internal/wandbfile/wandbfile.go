// Package wandbfile writes the log of a W&B run, for tests.
package wandbfile

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"evoscope/ingest/internal/eventfile"
)

// BlockSize is that of the blocks that no chunk crosses.
const BlockSize = 32 << 10

// Began is the time of step 0, in epoch seconds. A step takes a second.
const Began = 1_790_000_000

// Log frames records.
func Log(records ...[]byte) string {
	const header = 7
	file := []byte(":W&B\xe1\xbe\x00")
	for _, record := range records {
		for first := true; first || len(record) > 0; first = false {
			if left := BlockSize - len(file)%BlockSize; left < header {
				file = append(file, make([]byte, left)...)
			}
			size := min(len(record), BlockSize-len(file)%BlockSize-header)
			kinds := map[[2]bool]byte{{true, true}: 1, {true, false}: 2, {false, false}: 3, {false, true}: 4}
			body := append([]byte{kinds[[2]bool{first, size == len(record)}]}, record[:size]...)
			file = binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
			file = append(binary.LittleEndian.AppendUint16(file, uint16(size)), body...)
			record = record[size:]
		}
	}
	return string(file)
}

// Text encodes a field that is a string.
func Text(number protowire.Number, text string) []byte { return eventfile.Field(number, []byte(text)) }

// Number encodes a field that is a whole number or a boolean.
func Number(number protowire.Number, value int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), uint64(value))
}

// Items encodes texts of the form KEY=JSON. A key with "|" in it is a path, as wandb-core writes all keys.
func Items(number protowire.Number, items ...string) (fields []byte) {
	for _, item := range items {
		key, value, _ := strings.Cut(item, "=")
		path := Text(1, key)
		if strings.Contains(key, "|") {
			path = nil
			for name := range strings.SplitSeq(strings.TrimSuffix(key, "|"), "|") {
				path = append(path, Text(2, name)...)
			}
		}
		fields = append(fields, eventfile.Field(number, path, Text(16, value))...)
	}
	return fields
}

// Row is a history record.
func Row(step int, items ...string) []byte {
	own := []string{fmt.Sprint("_step|=", step), fmt.Sprint("_timestamp|=", Began+step)}
	return eventfile.Field(2, Items(1, slices.Concat(items, own)...))
}

// Losses is history records in which the loss is the step times a factor.
func Losses(from, to, factor int) (records [][]byte) {
	for step := from; step <= to; step++ {
		records = append(records, Row(step, fmt.Sprint("loss|=", step*factor)))
	}
	return records
}

// Run is a run record.
func Run(project, name string, config ...string) []byte {
	return eventfile.Field(17, Text(2, "someone"), Text(3, project), eventfile.Field(4, Items(1, config...)), Text(8, name))
}

// Summary is a summary record.
func Summary(items ...string) []byte { return eventfile.Field(3, Items(1, items...)) }

// Stats is a record of system statistics.
func Stats(second int, items ...string) []byte {
	return eventfile.Field(7, eventfile.Field(2, Number(1, Began+second)), Items(3, items...))
}

// The streams of the console.
const (
	Stderr = iota
	Stdout
)

// Output is one write to the console.
func Output(second, stream int, text string) []byte {
	return eventfile.Field(13, Number(1, stream), eventfile.Field(2, Number(1, Began+second)), Text(3, text))
}

// Exit is an exit record.
func Exit(code int) []byte { return eventfile.Field(18, Number(1, code)) }
