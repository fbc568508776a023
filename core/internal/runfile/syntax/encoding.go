// Package syntax cuts the text of a table, of JSON or of XML into cells. It knows nothing of runs.
package syntax

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 256 << 20

// Decoded gives a file as UTF-8, whatever its byte order mark or XML declaration says that it is in.
func Decoded(r io.Reader) *bufio.Reader {
	file := bufio.NewReader(&cappedReader{r, MaxBytes})
	text := transform.NewReader(file, unicode.BOMOverride(decoderOf(file)))
	return bufio.NewReaderSize(text, 64<<10)
}

// cappedReader fails past its limit, where io.LimitReader would pass for the end of the file.
type cappedReader struct {
	source io.Reader
	left   int
}

func (r *cappedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.left -= n
	if r.left < 0 {
		return 0, request.Errorf(request.LimitExceeded, "the file is larger than %d MiB; split it and import each part", MaxBytes>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, parse.BadFile("cannot read the file: %v", err)
	}
	return n, err
}

// decoderOf is for UTF-8 unless the file is XML that says it is in Latin-1, which Windows-1252 includes.
func decoderOf(file *bufio.Reader) transform.Transformer {
	const longestDeclaration = 100
	var head []byte
	for size := 1; size <= longestDeclaration && !bytes.HasSuffix(head, []byte(">")); size++ {
		head, _ = file.Peek(size) // the next read meets the same error
		if !bytes.HasPrefix(head, []byte("<")) {
			break
		}
	}
	declaration := strings.ToLower(strings.ReplaceAll(string(head), "'", `"`))
	if strings.Contains(declaration, `"iso-8859-1"`) || strings.Contains(declaration, `1252"`) {
		return Windows1252{}
	}
	return unicode.UTF8.NewDecoder()
}

// Windows1252 stands in for package charmap, which would add all its tables to the .wasm.
type Windows1252 struct{ transform.NopResetter }

func (Windows1252) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	const firstUnlikeLatin1 = 0x80
	unlikeLatin1 := []rune("€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ")
	for i, b := range src {
		r := rune(b)
		if at := int(b) - firstUnlikeLatin1; at >= 0 && at < len(unlikeLatin1) {
			r = unlikeLatin1[at]
		}
		if written+utf8.RuneLen(r) > len(dst) {
			return written, i, transform.ErrShortDst
		}
		written += utf8.EncodeRune(dst[written:], r)
	}
	return written, len(src), nil
}
