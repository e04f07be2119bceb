package pylog

import (
	"bytes"
	"strconv"

	"evoscope/model/lineage"
)

// Call reads the HTTP client's `HTTP Request: POST <url> "HTTP/1.1 429 Too Many Requests"`.
func (e Entry) Call() (lineage.Call, bool) {
	request, found := bytes.CutPrefix(e.Message, []byte("HTTP Request: POST "))
	if !found {
		return lineage.Call{}, false
	}
	m := Cursor(request)
	if m.Until(`"HTTP/`) == "" || m.Until(" ") == "" {
		return lineage.Call{}, false
	}
	status, ok := m.Number()
	call := lineage.Call{Time: e.Time(), Refused: status == 429}
	if status >= 400 {
		call.Trouble = "HTTP " + strconv.Itoa(status)
	}
	return call, ok
}
