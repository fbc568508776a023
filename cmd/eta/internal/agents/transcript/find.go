package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errNotAFile = errors.New("not an ordinary file")

type foundFile struct {
	path string
	size int64
}

// finder lists the files that may be transcripts. It follows links, and visits nothing twice.
type finder struct {
	visited map[string]bool
	files   []foundFile
	report  *Report
}

// search takes an agent's home, any folder of transcripts, or one file.
func (f *finder) search(path string, formats []Format) {
	var folders []string
	for _, format := range formats {
		folders = append(folders, format.FoldersIn(path)...)
	}
	if len(folders) == 0 {
		f.visit(path, true)
	}
	for _, folder := range folders {
		f.visit(folder, true)
	}
}

// FoldersIn gives the folders of transcripts that an agent's home has.
func (f Format) FoldersIn(home string) (folders []string) {
	for _, name := range f.Folders {
		folder := filepath.Join(home, name)
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (f *finder) visit(path string, named bool) {
	// A compressed transcript is listed so that the report counts it as passed over.
	wanted := named || strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl")
	info, err := os.Stat(path)
	switch {
	case err != nil:
		if wanted || errors.Is(err, fs.ErrPermission) {
			f.report.noteUnreadable(err)
		}
	case info.IsDir():
		f.visitFolder(path)
	case !wanted:
	case !info.Mode().IsRegular():
		// Opening a named pipe would wait for a writer.
		f.report.noteUnreadable(&fs.PathError{Op: "open", Path: path, Err: errNotAFile})
	case f.isNew(path):
		f.files = append(f.files, foundFile{path, info.Size()})
	}
}

func (f *finder) visitFolder(folder string) {
	if !f.isNew(folder) {
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		f.report.noteUnreadable(err)
	}
	for _, entry := range entries {
		f.visit(filepath.Join(folder, entry.Name()), false)
	}
}

func (f *finder) isNew(path string) bool {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	seen := f.visited[path]
	f.visited[path] = true
	return !seen
}
