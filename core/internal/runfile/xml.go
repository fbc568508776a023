package runfile

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/eta/eta/core/internal/request"
)

const (
	maxXMLNesting = 100
	// maxXMLTokenBytes bounds one tag or text, such as all that a suite printed.
	maxXMLTokenBytes = 64 << 20
)

// element is a start tag.
type element struct {
	xml.StartElement
	line int
}

func (e element) attribute(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// xmlSource walks the elements of one or more documents. It expands no entity that a document defines.
type xmlSource struct {
	text    io.Reader
	room    int // for the token being read
	decoder *xml.Decoder
	open    []xml.Name
}

func newXMLSource(text io.Reader) *xmlSource {
	s := &xmlSource{text: transform.NewReader(text, runes.Map(blankIfNotXML))}
	s.decoder = xml.NewDecoder(s)
	s.decoder.Strict = false // test output brings bare ampersands, and Surefire writes &amp#27;
	s.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return s
}

// blankIfNotXML lets through output with the terminal's colour codes in it.
func blankIfNotXML(r rune) rune {
	if r < ' ' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}

func (s *xmlSource) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	s.room -= n
	if s.room < 0 {
		return 0, request.Errorf(request.LimitExceeded,
			"the XML has a text larger than %d MiB; write the report without the tests' output", maxXMLTokenBytes>>20)
	}
	return n, err
}

// eachChild visits the elements in the one that is open, or else the documents' roots.
// It passes over whatever visit leaves unread.
func (s *xmlSource) eachChild(visit func(element) error) error {
	depth := len(s.open)
	for len(s.open) >= depth {
		line, _ := s.decoder.InputPos()
		s.room = maxXMLTokenBytes
		token, err := s.decoder.RawToken()
		if errors.Is(err, io.EOF) && len(s.open) == 0 {
			return nil
		}
		if err != nil {
			return s.explain(err)
		}
		switch tag := token.(type) {
		case xml.StartElement:
			err = s.enter(element{tag, line}, depth, visit)
		case xml.EndElement:
			err = s.leave(tag.Name, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *xmlSource) enter(e element, parentDepth int, visit func(element) error) error {
	s.open = append(s.open, e.Name)
	switch {
	case len(s.open) > maxXMLNesting:
		return request.Errorf(request.LimitExceeded, "the XML is nested more than %d deep", maxXMLNesting)
	case len(s.open) > parentDepth+1:
		return nil
	}
	return visit(e)
}

func (s *xmlSource) leave(name xml.Name, line int) error {
	last := len(s.open) - 1
	if last < 0 || s.open[last] != name {
		return badFile("invalid XML at line %d: the end tag %.60q is not that of the open element; write the report again", line, name.Local)
	}
	s.open = s.open[:last]
	return nil
}

func (s *xmlSource) explain(err error) error {
	if _, ours := errors.AsType[*request.Error](err); ours {
		return err
	}
	line, _ := s.decoder.InputPos()
	cause := err.Error()
	if syntax, is := errors.AsType[*xml.SyntaxError](err); is {
		cause = syntax.Msg
	}
	if strings.Contains(cause, "EOF") {
		return badFile("the XML is cut off at line %d; write the report again", line)
	}
	return badFile("invalid XML at line %d: %.200q; correct it, or write the report again", line, cause)
}

// startsWithXML looks at the text from its first character that is not blank, which is a '<'.
func startsWithXML(text *bufio.Reader, from int) bool {
	head, _ := text.Peek(from + len("<test")) // a shorter file is no report
	start := string(head[from:])
	return start == "<test" || strings.HasPrefix(start, "<?") || strings.HasPrefix(start, "<!")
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
		return windows1252{}
	}
	return unicode.UTF8.NewDecoder()
}

// windows1252 stands in for package charmap, which would add all its tables to the .wasm.
type windows1252 struct{ transform.NopResetter }

func (windows1252) Transform(dst, src []byte, _ bool) (written, read int, err error) {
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
