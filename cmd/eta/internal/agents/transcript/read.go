package transcript

import (
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/eta/eta/native"
)

// maxReaders bounds the files that are open at once, and so the memory.
const maxReaders = 4

// Report says what a reading found and what it passed over.
type Report struct {
	// Agents names those whose transcripts were found.
	Agents    []string `json:"agents"`
	Files     int      `json:"files"`
	Bytes     int64    `json:"bytes"`
	Turns     int      `json:"turns"`
	Subagents int      `json:"subagents"`

	// PassedOver counts the turns that are no samples, by outcome.
	PassedOver map[Outcome]int `json:"passed_over"`
	// Repeated counts the copies of turns in other files.
	Repeated        int    `json:"repeated"`
	TornLines       int    `json:"torn_lines"`
	OtherFiles      int    `json:"other_files"`
	UnreadableFiles int    `json:"unreadable_files"`
	FirstError      string `json:"first_error,omitempty"`
}

func (r *Report) noteUnreadable(err error) {
	r.UnreadableFiles++
	if r.FirstError == "" {
		r.FirstError = err.Error()
	}
}

// Read gives the finished turns and subagents under the paths, each once. A path is an agent's home, a
// folder in it or a file. What cannot be read is counted and passed over. progress hears of bytes read, one
// call at a time.
func Read(paths []string, formats []Format, now time.Time, progress func(done, total int64)) ([]native.PastTurn, Report) {
	report := Report{Agents: []string{}, PassedOver: map[Outcome]int{}}
	found := finder{visited: map[string]bool{}, report: &report}
	for _, path := range paths {
		found.search(path, formats)
	}
	var sessions []Session
	for i, result := range readAll(found.files, formats, now, progress) {
		switch {
		case result.err != nil:
			report.noteUnreadable(result.err)
		case result.agent == "":
			report.OtherFiles++
		default:
			sessions = append(sessions, result.session)
			report.Files++
			report.Bytes += found.files[i].size
			report.TornLines += result.tornLines
			if !slices.Contains(report.Agents, result.agent) {
				report.Agents = append(report.Agents, result.agent)
			}
		}
	}
	turns := runsOf(sessions, now, &report)
	return turns, report
}

// IsTranscript reports whether a path is an ordinary file in one of the formats.
func IsTranscript(path string, formats []Format) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	source, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = source.Close() }()
	format, _ := recognize(source, formats)
	return format != nil
}

type fileResult struct {
	agent     string // empty for a file in none of the formats
	session   Session
	tornLines int
	err       error
}

func readAll(files []foundFile, formats []Format, now time.Time, progress func(done, total int64)) []fileResult {
	meter := &meter{show: progress}
	for _, file := range files {
		meter.total += file.size
	}
	results := make([]fileResult, len(files))
	var readers errgroup.Group
	readers.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for i, file := range files {
		readers.Go(func() error {
			results[i] = readFile(file, formats, now, meter)
			return nil
		})
	}
	_ = readers.Wait() // each result has its own error
	return results
}

func readFile(found foundFile, formats []Format, now time.Time, meter *meter) fileResult {
	source, err := os.Open(found.path)
	if err != nil {
		return fileResult{err: err}
	}
	defer func() { _ = source.Close() }()
	format, err := recognize(source, formats)
	if format == nil {
		return fileResult{err: err}
	}
	// Whatever the agent writes from now on is left for the next reading.
	content := io.NewSectionReader(source, 0, found.size)
	file := &File{Path: found.path, Now: now, content: io.TeeReader(content, meter)}
	session := format.Read(file)
	session.Turns = slices.Clone(session.Turns) // without spare room, as every file's turns are held at once
	return fileResult{agent: format.Agent, session: session, tornLines: file.tornLines, err: file.err}
}

func recognize(source *os.File, formats []Format) (*Format, error) {
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	for i := range formats {
		file := &File{Path: source.Name(), content: io.NewSectionReader(source, 0, info.Size())}
		if formats[i].Recognizes(file) {
			return &formats[i], nil
		}
		if file.err != nil {
			return nil, file.err
		}
	}
	return nil, nil
}

// Opens reports whether one of the file's first lines passes a test.
func Opens[Line any](file *File, test func(*Line) bool) bool {
	// Far more than the titles, modes and snapshots that come before a session's first message.
	left := 200
	for line := range Lines[Line](file) {
		if line != nil && test(line) {
			return true
		}
		left--
		if left == 0 {
			break
		}
	}
	return false
}

// meter counts the bytes that all the readers have read.
type meter struct {
	mutex       sync.Mutex
	done, total int64
	show        func(done, total int64)
}

func (m *meter) Write(read []byte) (int, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done += int64(len(read))
	m.show(m.done, m.total)
	return len(read), nil
}
