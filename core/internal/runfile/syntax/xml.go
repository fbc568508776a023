package syntax

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
)

const (
	maxXMLNesting = 100
	// maxXMLTokenBytes bounds one tag or text, such as all that a suite printed.
	maxXMLTokenBytes = 64 << 20
)

// Element is a start tag.
type Element struct {
	xml.StartElement
	Line int
}

// Attribute gives a trimmed value, or "".
func (e Element) Attribute(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// XML walks the elements of one or more documents. It expands no entity that a document defines.
type XML struct {
	text    io.Reader
	room    int // for the token being read
	decoder *xml.Decoder
	open    []xml.Name
}

// NewXML takes text that is UTF-8 already.
func NewXML(text io.Reader) *XML {
	s := &XML{text: transform.NewReader(text, runes.Map(blankIfNotXML))}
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

func (s *XML) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	s.room -= n
	if s.room < 0 {
		return 0, request.Errorf(request.LimitExceeded,
			"the XML has a text larger than %d MiB; write the report without the tests' output", maxXMLTokenBytes>>20)
	}
	return n, err
}

// EachChild visits the elements in the one that is open, or else the documents' roots.
// It passes over whatever visit leaves unread.
func (s *XML) EachChild(visit func(Element) error) error {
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
			err = s.enter(Element{tag, line}, depth, visit)
		case xml.EndElement:
			err = s.leave(tag.Name, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *XML) enter(e Element, parentDepth int, visit func(Element) error) error {
	s.open = append(s.open, e.Name)
	switch {
	case len(s.open) > maxXMLNesting:
		return request.Errorf(request.LimitExceeded, "the XML is nested more than %d deep", maxXMLNesting)
	case len(s.open) > parentDepth+1:
		return nil
	}
	return visit(e)
}

func (s *XML) leave(name xml.Name, line int) error {
	last := len(s.open) - 1
	if last < 0 || s.open[last] != name {
		return parse.BadFile("invalid XML at line %d: the end tag %.60q is not that of the open element; write the report again",
			line, name.Local)
	}
	s.open = s.open[:last]
	return nil
}

func (s *XML) explain(err error) error {
	if _, ours := errors.AsType[*request.Error](err); ours {
		return err
	}
	line, _ := s.decoder.InputPos()
	cause := err.Error()
	if syntax, is := errors.AsType[*xml.SyntaxError](err); is {
		cause = syntax.Msg
	}
	if strings.Contains(cause, "EOF") {
		return parse.BadFile("the XML is cut off at line %d; write the report again", line)
	}
	return parse.BadFile("invalid XML at line %d: %.200q; correct it, or write the report again", line, cause)
}

// StartsWithXML looks at the text from its first character that is not blank, which is a '<'.
func StartsWithXML(text *bufio.Reader, from int) bool {
	head, _ := text.Peek(from + len("<test")) // a shorter file is no report
	start := string(head[from:])
	return start == "<test" || strings.HasPrefix(start, "<?") || strings.HasPrefix(start, "<!")
}
