package request

import "bytes"

// Limits on a file that is sent in a request, where its text, its runs and the reply are all in memory at once.
// Both chosen, to leave room for the 32 MiB that the example page takes.
const (
	maxContentBytes   = 64 << 20
	maxContentRecords = 2_000_000
)

// checkContent judges a file while it is still a JSON string, so that one which is too large is never copied.
func checkContent(quoted []byte) error {
	const advice = "send only the newest runs, or store the file with eta import"
	if len(quoted)-len(`""`) > maxContentBytes {
		return Errorf(LimitExceeded, "%s is over the limit of %d MiB; %s", Arg("content"), maxContentBytes>>20, advice)
	}
	if mostRecords(quoted) > maxContentRecords {
		return Errorf(LimitExceeded, "%s has too many lines or records; the limit is %d, so %s", Arg("content"), maxContentRecords, advice)
	}
	return nil
}

// mostRecords goes by the marks that records need, since the format is not known yet.
func mostRecords(quoted []byte) int {
	count := func(mark string) int { return bytes.Count(quoted, []byte(mark)) }
	// A backslash in the file, as in the output that go test quotes, ends no line.
	lines := max(count(`\n`)-count(`\\n`), count(`\r`)-count(`\\r`))
	if !bytes.HasPrefix(quoted, []byte(`"[`)) {
		return max(lines, count("{"))
	}
	// Each member of an object has a colon, so the other commas are those of lists.
	return max(lines, count("{"), count(",")-count(":"))
}
