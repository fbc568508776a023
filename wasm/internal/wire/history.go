package wire

import (
	"bytes"
	"math"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runjson"
)

// DecodeHistory is [Decode] for the reply of the runs import. Where the runs come first, as they
// usually do, they are read in place and encoding/json sees only the little that is left.
func DecodeHistory(data []byte) (hostabi.History, error) {
	list, found := cutTokens(data, `{`, `"value"`, `:`, `{`, `"runs"`, `:`)
	if !found {
		return Decode[hostabi.History](data)
	}
	runs, size, err := runjson.ReadList(list, math.MaxInt)
	if err != nil {
		return Decode[hostabi.History](data)
	}
	history, err := Decode[hostabi.History](append([]byte(`{"value":{"runs":null`), list[size:]...))
	if err == nil && history.Runs == nil {
		history.Runs = runs
	}
	return history, err
}

// cutTokens gives the JSON that follows some tokens, if it starts with them.
func cutTokens(data []byte, tokens ...string) (rest []byte, found bool) {
	for _, token := range tokens {
		data, found = bytes.CutPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte(token))
		if !found {
			return nil, false
		}
	}
	return data, true
}
