package transcript

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type sampleLine struct {
	Text  string  `json:"text"`
	Count float64 `json:"count"`
	Parts []struct {
		Text  string `json:"text"`
		Parts []struct {
			Count float64 `json:"count"`
		} `json:"parts"`
	} `json:"parts"`
}

func randomText(random *rand.Rand) string {
	pieces := []string{`"`, `\`, "\n", "é", "😀", "{", "]", ",", ":", " ", "a", "<"}
	var text strings.Builder
	for range random.IntN(8) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func randomObject(random *rand.Rand, depth int) map[string]any {
	object := map[string]any{}
	for _, key := range []string{"text", "count", "parts", "a", "other", "z", randomText(random)} {
		switch {
		case random.IntN(3) == 0:
		case key == "count":
			object[key] = random.IntN(100)
		case key == "text" || depth == 0 && key != "parts":
			object[key] = randomText(random)
		case depth > 0:
			object[key] = []any{randomObject(random, depth-1), randomObject(random, depth-1)}
		}
	}
	return object
}

func TestAbridgingKeepsWhatDecodingWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text, _ := json.MarshalIndent(randomObject(random, 2), "", " ")
		var want sampleLine
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatal(err)
		}
		var line abridger
		line.reset(fieldsOf(reflect.TypeFor[sampleLine]()))
		for piece := range slices.Chunk(text, 1+random.IntN(9)) {
			line.write(piece)
		}
		var got sampleLine
		if !decode(&line, &got) || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\nbecame %s", text, line.kept)
		}
		line.reset(fieldsOf(reflect.TypeFor[sampleLine]()))
		line.write(text[:random.IntN(len(text))])
		if decode(&line, &got) {
			t.Fatalf("a torn copy of %s was read as %s", text, line.kept)
		}
	}
}

func TestLongTextIsCutBetweenCharacters(t *testing.T) {
	for written, character := range map[string]string{"a": "a", "é": "é", `\"`: `"`, `\u00e9`: "é", `\ud83d\ude00`: "😀"} {
		file := &File{content: strings.NewReader(`{"text":"` + strings.Repeat(written, 100_000) + `","count":3}`)}
		lines := slices.Collect(Lines[sampleLine](file))
		if len(lines) != 1 || lines[0] == nil || lines[0].Count != 3 {
			t.Fatalf("a long text of %s spoiled its line", written)
		}
		if text := lines[0].Text; PromptChars(text) != maxPromptChars || strings.ReplaceAll(text, character, "") != "" {
			t.Errorf("a long text of %s became %d bytes that end in %q", written, len(text), text[len(text)-12:])
		}
	}
}

// repeated is an endless reader of one byte.
type repeated byte

func (r repeated) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(r)
	}
	return len(buffer), nil
}

func hugeLines(size int64) io.Reader {
	return io.MultiReader(
		strings.NewReader(byteOrderMark+`{"other":"`), io.LimitReader(repeated('x'), size), strings.NewReader(`","count":1}`+"\r\n"),
		strings.NewReader(`{"text":"`), io.LimitReader(repeated('x'), size), strings.NewReader(`","count":2}`+"\n"),
		io.LimitReader(repeated('['), size), strings.NewReader("\n"),
		io.LimitReader(repeated(0), size), strings.NewReader("\n"+`{"count":3}`),
	)
}

func TestHugeLines(t *testing.T) {
	file := &File{content: hugeLines(2 * maxAbridged)}
	var counts []float64
	for line := range Lines[sampleLine](file) {
		if line != nil {
			counts = append(counts, line.Count)
		}
	}
	if !slices.Equal(counts, []float64{1, 2, 3}) || file.tornLines != 2 {
		t.Errorf("read %v, and %d torn lines", counts, file.tornLines)
	}
}

// BenchmarkHugeLines shows that lines of 128 MiB take only a few megabytes.
func BenchmarkHugeLines(b *testing.B) {
	const size = 128 << 20
	b.SetBytes(4 * size)
	b.ReportAllocs()
	for b.Loop() {
		_ = slices.Collect(Lines[sampleLine](&File{content: hugeLines(size)}))
	}
}
