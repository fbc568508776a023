package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eta/eta/core"
)

// headBytes is how much of a file shows its format. It is also the longest line in a list of names.
const headBytes = 64 << 10

// readItemsFile reads names one a line, or JSON, from a file or from standard input for "-".
func readItemsFile(path string) ([]core.Item, error) {
	source := os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, explainNoItemsFile(path, err)
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	items, err := readItems(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName(path), err)
	}
	return items, nil
}

func explainNoItemsFile(path string, err error) error {
	if _, notCount := strconv.Atoi(path); notCount == nil {
		return fmt.Errorf("--items takes a file; for a count, write --remaining %s", path)
	}
	return fmt.Errorf("--items takes a file, and --item a name: %w", err)
}

// readItems makes a JSON list of the file, so that the core reads its items as it reads any caller's.
func readItems(source io.Reader) ([]core.Item, error) {
	limited := &io.LimitedReader{R: source, N: core.MaxRequestBytes + 1}
	text := bufio.NewReaderSize(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())), headBytes)
	head, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	list := itemList{json: []byte(`{"items":[`), limit: maxItems()}
	if isJSON(bytes.TrimSpace(head)) {
		err = list.readJSON(json.NewDecoder(text))
	} else {
		err = list.readLines(bufio.NewScanner(text))
	}
	if limited.N == 0 {
		return nil, fmt.Errorf("it is over the limit of %d MiB", core.MaxRequestBytes>>20)
	}
	if err != nil {
		return nil, err
	}
	args, err := core.DecodeArgs[core.EstimateArgs](append(list.json, "]}"...))
	return args.Items, err
}

// jsonOpening matches the start of JSON, or of a try at it, such as a list printed by Python.
var jsonOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[\s*)?\{\s*(["'}]|$)|^\[\s*(["'\]]|\d+\s*,|$)|^\[\s*\n`)
})

// isJSON tells JSON, even if broken, from a first name such as "[chromium] login" or `["a"] is sorted`.
func isJSON(head []byte) bool {
	if !jsonOpening().Match(head) {
		return false
	}
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	decoder := json.NewDecoder(bytes.NewReader(firstLine))
	if decoder.Decode(new(json.RawMessage)) != nil {
		return true
	}
	rest := bytes.TrimSpace(firstLine[decoder.InputOffset():])
	return len(rest) == 0 || bytes.ContainsAny(rest[:1], "[]{},")
}

type itemList struct {
	json         []byte
	count, limit int
}

func (l *itemList) add(item []byte) error {
	if l.count == l.limit {
		return &core.Error{Code: "limit_exceeded", Message: fmt.Sprintf("it has too many items; the limit is %d", l.limit)}
	}
	if l.count > 0 {
		l.json = append(l.json, ',')
	}
	l.json = append(l.json, item...)
	l.count++
	return nil
}

// readJSON takes any number of lists and items, one after another.
func (l *itemList) readJSON(decoder *json.Decoder) error {
	for decoder.More() {
		read := l.readValue
		if nextByte(decoder) == '[' {
			read = l.readList
		}
		if err := read(decoder); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return l.brokenJSON(err)
	}
	return nil
}

// nextByte gives the byte that More has stopped at.
func nextByte(decoder *json.Decoder) byte {
	var next [1]byte
	_, _ = decoder.Buffered().Read(next[:])
	return next[0]
}

func (l *itemList) readList(decoder *json.Decoder) error {
	_, _ = decoder.Token() // the bracket that was seen
	for decoder.More() {
		if err := l.readValue(decoder); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return l.brokenJSON(err)
	}
	return nil
}

func (l *itemList) readValue(decoder *json.Decoder) error {
	var item json.RawMessage
	if err := decoder.Decode(&item); err != nil {
		return l.brokenJSON(err)
	}
	if l.count == 0 && wrapsItems(item) {
		return errors.New(`its list is inside {"items": ...}; keep only the list`)
	}
	return l.add(item)
}

func wrapsItems(value json.RawMessage) bool {
	var wrapper struct {
		Items []json.RawMessage `json:"items"`
	}
	return json.Unmarshal(value, &wrapper) == nil && wrapper.Items != nil
}

func (l *itemList) brokenJSON(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("its JSON is cut off at item %d; save it again", l.count+1)
	}
	return fmt.Errorf("it is not valid JSON at item %d (%w); correct it, or give names one a line", l.count+1, err)
}

// readLines also takes a line that is a JSON string, as jq prints names, and JSON Lines that start with one.
func (l *itemList) readLines(lines *bufio.Scanner) error {
	lines.Split(scanAnyLines)
	sawPlainName := false
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		switch {
		case len(line) == 0:
			continue
		case bytes.IndexByte(line, 0) >= 0:
			return errors.New("it is not text; save it as UTF-8")
		case line[0] == '"' && json.Valid(line), line[0] == '{' && json.Valid(line) && !sawPlainName:
		case isJSON(line) || bytes.HasPrefix(line, []byte("```")):
			return fmt.Errorf("it mixes names with %.40q; keep only JSON, or only names one a line", line)
		case l.count == 0 && isTableHeader(line):
			return fmt.Errorf("it starts with a table's header, %.40q; keep only the names, one a line, or give JSON", line)
		default:
			sawPlainName = true
			line, _ = json.Marshal(string(line)) // text always encodes
		}
		if err := l.add(line); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("item %d is over %d kB long; give names one a line", l.count+1, headBytes>>10)
	}
	return lines.Err()
}

// isTableHeader reports whether a line is a row of cells, one of which is "item".
func isTableHeader(line []byte) bool {
	cells := strings.FieldsFunc(string(line), func(letter rune) bool { return strings.ContainsRune(",;|\t", letter) })
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(strings.Trim(cell, `" `), "item") })
}

// scanAnyLines ends a line at CR as well as LF. The blank line that CRLF then makes is skipped.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
