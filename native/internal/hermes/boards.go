package hermes

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eta/eta/native/internal/machine"
)

const defaultBoard = "default"

var slug = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`) })

// BoardFile is where a board is kept. The file need not exist.
type BoardFile struct {
	Name, Path string
	Archived   bool
	// garbled says that its board.json cannot be understood.
	garbled bool
}

// Boards lists the default board and then the named ones, in order.
func (h Home) Boards() []BoardFile {
	root := h.kanbanRoot()
	boards := []BoardFile{{Name: defaultBoard, Path: filepath.Join(root, "kanban.db")}}
	folder := filepath.Join(root, "kanban", "boards")
	for _, name := range subfolders(folder) {
		path, description := filepath.Join(folder, name, "kanban.db"), filepath.Join(folder, name, "board.json")
		if name != defaultBoard && slug().MatchString(name) && (!missing(path) || !missing(description)) {
			archived, err := isArchived(description)
			boards = append(boards, BoardFile{Name: name, Path: path, Archived: archived, garbled: err != nil})
		}
	}
	return boards
}

func (h Home) kanbanRoot() string { return cmp.Or(pathVariable("HERMES_KANBAN_HOME"), h.Root) }

// isArchived is false when in doubt, so that the board's tasks still count against the shared cap.
func isArchived(description string) (bool, error) {
	if missing(description) {
		return false, nil
	}
	data, err := os.ReadFile(description)
	var board struct{ Archived bool }
	err = cmp.Or(err, json.Unmarshal([]byte(withoutBOM(data)), &board))
	return err == nil && board.Archived, err
}

// UnparsedDescriptions says which boards have a board.json that cannot be understood.
func UnparsedDescriptions(boards []BoardFile) (unparsed []string) {
	for _, board := range boards {
		if board.garbled {
			unparsed = append(unparsed, "the board.json of "+board.Name+" cannot be read, so that board counts as not archived")
		}
	}
	return unparsed
}

// ChooseBoard picks from [Home.Boards] as Hermes does. An empty name means the current board.
func (h Home) ChooseBoard(boards []BoardFile, name string) (BoardFile, error) {
	if pinned := pathVariable("HERMES_KANBAN_DB"); pinned != "" {
		if i := slices.IndexFunc(boards, func(b BoardFile) bool { return sameFile(b.Path, pinned) }); i >= 0 {
			return boards[i], nil
		}
		return BoardFile{Name: strings.ToValidUTF8(filepath.Base(pinned), "\uFFFD"), Path: pinned}, nil
	}
	if strings.TrimSpace(name) != "" {
		if board, found := findBoard(boards, name); found {
			return board, nil
		}
		return BoardFile{}, noSuchBoard(boards, name)
	}
	current, _ := os.ReadFile(filepath.Join(h.kanbanRoot(), "kanban", "current")) // most homes have none
	for _, name := range []string{variable("HERMES_KANBAN_BOARD"), withoutBOM(current)} {
		if board, found := findBoard(boards, name); found {
			return board, nil
		}
	}
	return boards[0], nil
}

// findBoard only compares, so a name never becomes part of a path.
func findBoard(boards []BoardFile, name string) (BoardFile, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, board := range boards {
		if board.Name == name {
			return board, true
		}
	}
	return BoardFile{}, false
}

func noSuchBoard(boards []BoardFile, name string) error {
	var names []string
	for _, board := range boards {
		if board.Name != defaultBoard || !missing(board.Path) {
			names = append(names, board.Name)
		}
	}
	if names == nil {
		return unavailable("there is no board %.64q, nor any other, in %s; %s", name, filepath.Dir(boards[0].Path), nameTheHome)
	}
	return unavailable("there is no board %.64q; the boards are %s", name, strings.Join(names, ", "))
}

const nameTheHome = "if Hermes lives elsewhere, set HERMES_HOME or pass --hermes-home"

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || err == nil && secondErr == nil && os.SameFile(first, second)
}

func pathVariable(name string) string {
	value := variable(name)
	if path, err := machine.Absolute(value); value != "" && err == nil {
		return path
	}
	return value
}
