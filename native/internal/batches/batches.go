// Package batches keeps what lists of running work know of batches, beside the live sessions (docs/batches.md).
// All of it can be worked out again or done without, so there is no lock, and an unreadable file is passed over.
package batches

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/machine"
)

// The kinds of file: a batch that was heard from when the file was last touched, its row, the session
// that declared its total, and the row of a batch that some process follows.
const seenFile, rowFile, declaredFile, followedFile = ".seen", ".row", ".declared", ".followed"

// abandoned is the age at which a file that nobody has cleared away goes.
const abandoned = 7 * 24 * time.Hour

// Folder is the path of the folder that holds the files.
type Folder string

// In gives the folder within that of the live state.
func In(live string) Folder { return Folder(filepath.Join(live, "batches")) }

// Seen is a batch one of whose items was heard from.
type Seen struct {
	Store string         `json:"store"`
	Batch core.LiveBatch `json:"batch"`
}

// Followed is the row of a batch that a process forecasts for itself.
type Followed struct {
	Store   string               `json:"store"`
	Process machine.Process      `json:"process"`
	View    core.RunEstimateView `json:"view"`
}

func (f Folder) path(store string, batch core.LiveBatch, kind string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", store, batch.Lane, batch.ID))
	return filepath.Join(string(f), fmt.Sprintf("%x%s", sum[:16], kind))
}

// Touch notes that an item of a batch was heard from.
func (f Folder) Touch(store string, batch core.LiveBatch, now time.Time) error {
	path := f.path(store, batch, seenFile)
	if os.Chtimes(path, now, now) == nil {
		return nil
	}
	f.prune()
	return errors.Join(f.write(path, Seen{store, batch}), os.Chtimes(path, now, now))
}

// Seen lists the batches that were touched and not forgotten.
func (f Folder) Seen() (all []Seen) {
	for _, path := range f.list(seenFile) {
		var seen Seen
		info, err := os.Stat(path)
		if err != nil || !read(path, &seen) || seen.Batch.ID == "" {
			_ = os.Remove(path) // the next item writes it again
			continue
		}
		seen.Batch.SeenAt = float64(info.ModTime().UnixMicro()) / 1000
		all = append(all, seen)
	}
	return all
}

// Row gives a batch's row as it was last saved, or the zero row.
func (f Folder) Row(store string, batch core.LiveBatch) core.BatchRow {
	var row core.BatchRow
	if !read(f.path(store, batch, rowFile), &row) {
		return core.BatchRow{}
	}
	return row
}

// SaveRow lets the next look, by any process, start from this one.
func (f Folder) SaveRow(store string, batch core.LiveBatch, row core.BatchRow) error {
	return f.write(f.path(store, batch, rowFile), row)
}

// Forget removes a batch's files.
func (f Folder) Forget(store string, batch core.LiveBatch) {
	_ = os.Remove(f.path(store, batch, seenFile)) // the next look tries again
	_ = os.Remove(f.path(store, batch, rowFile))
}

func (f Folder) declaredPath(store, id string) string {
	return f.path(store, core.LiveBatch{ID: strings.TrimSpace(id)}, declaredFile)
}

// Declare notes which session stands for a batch.
func (f Folder) Declare(store, id, sessionID string) error {
	return f.write(f.declaredPath(store, id), sessionID)
}

// Remind names the session that stands for a batch, at most once in each interval, and is empty otherwise.
func (f Folder) Remind(store, id string, interval time.Duration) (sessionID string) {
	path, now := f.declaredPath(store, id), time.Now()
	info, err := os.Stat(path)
	if err == nil && now.Sub(info.ModTime()) >= interval && os.Chtimes(path, now, now) == nil {
		read(path, &sessionID)
	}
	return sessionID
}

// ForgetDeclared removes a batch that its script has finished, in whichever lane its items ran.
func (f Folder) ForgetDeclared(store string, declared core.LiveBatch) {
	parts := []core.LiveBatch{declared}
	for _, seen := range f.Seen() {
		if seen.Store == store {
			parts = append(parts, seen.Batch)
		}
	}
	_ = os.Remove(f.declaredPath(store, declared.ID)) // prune takes it otherwise
	f.Forget(store, declared)
	f.Forget(store, core.JoinBatches(parts)[0])
}

func (f Folder) ownPath() string {
	return filepath.Join(string(f), fmt.Sprint(os.Getpid(), followedFile))
}

// Own gives the view that this process last saved, or the zero view.
func (f Folder) Own() core.RunEstimateView {
	var followed Followed
	if !read(f.ownPath(), &followed) || followed.Process.Gone() {
		return core.RunEstimateView{}
	}
	return followed.View
}

// SaveOwn shows the batch that this process follows.
func (f Folder) SaveOwn(store string, view core.RunEstimateView) error {
	return f.write(f.ownPath(), Followed{store, machine.FindProcess(os.Getpid()), view})
}

// ForgetOwn undoes SaveOwn.
func (f Folder) ForgetOwn() {
	_ = os.Remove(f.ownPath()) // it goes anyway once the process has
}

// Followed lists the batches whose processes are still there.
func (f Folder) Followed() (all []Followed) {
	for _, path := range f.list(followedFile) {
		var followed Followed
		if !read(path, &followed) || followed.Process.Gone() {
			_ = os.Remove(path) // the next look tries again
			continue
		}
		all = append(all, followed)
	}
	return all
}

func (f Folder) list(kind string) (paths []string) {
	entries, _ := os.ReadDir(string(f)) // most often there is no folder yet
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), kind) {
			paths = append(paths, filepath.Join(string(f), entry.Name()))
		}
	}
	return paths
}

// prune clears what nobody has looked at.
func (f Folder) prune() {
	for _, path := range f.list("") {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(path) // the next batch tries again
		}
	}
}

func read(path string, into any) bool {
	data, err := robustio.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

// write replaces a file in one step.
func (f Folder) write(path string, content any) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	restore, err := owner.BecomeIn(string(f))
	if err != nil {
		return err
	}
	defer restore()
	draft, err := os.CreateTemp(string(f), "*.draft")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	err = errors.Join(err, draft.Close())
	if err == nil {
		err = robustio.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // prune takes it otherwise
	}
	return err
}
