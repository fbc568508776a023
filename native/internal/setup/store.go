package setup

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/store"
)

// ChooseStore sets the store, by the settings as last read. One that lies in a Hermes home also names that home, if nothing else does.
func (s *Setup) ChooseStore() error {
	path, err := s.storePath()
	if err != nil {
		return err
	}
	if home, ok := hermes.HomeOfStore(path); ok && !s.Hermes.Named {
		s.Hermes, s.NoHermes = home, nil
	}
	s.Store = store.Store{Path: path, Wait: cmp.Or(s.Choices.StoreWait, defaultStoreWait)}
	if s.NoHermes == nil && path == s.Hermes.StorePath() {
		s.StoreHome = s.Hermes
	}
	s.followProfile()
	return nil
}

func (s *Setup) storePath() (string, error) {
	switch {
	case s.Choices.Store != "":
		return machine.Absolute(s.Choices.Store)
	case s.Hermes.Named:
		return s.Hermes.StorePath(), s.NoHermes
	}
	return s.SettingStore()
}

// SettingStore gives the store that is used when no option or variable chooses one, by the settings as last read.
func (s *Setup) SettingStore() (string, error) {
	setting := s.Settings.SavedStore()
	switch {
	case setting == "":
		return s.Settings.DefaultStore(), nil
	case filepath.IsAbs(setting) || strings.HasPrefix(setting, "~"):
		return machine.Absolute(setting)
	}
	// Only a hand-edited setting is relative; it must not move with the working directory.
	return filepath.Join(s.Folder, setting), nil
}

// ImpatientStore gives the store with a wait for its lock that is no longer than wait.
func (s *Setup) ImpatientStore(wait time.Duration) store.Store {
	return store.Store{Path: s.Store.Path, Wait: min(s.Store.Wait, wait)}
}

// PrepareToStore checks that runs may be written, and gives keep_runs. It reads that afresh, lest a long-lived
// program trim what the user has since chosen to keep.
func (s *Setup) PrepareToStore() (keep int, err error) {
	if s.Store.Path == "" {
		return 0, s.NoFolder
	}
	if s.UsesHermesStore() && machine.Absent(s.Store.Path) {
		if err := owner.Require(s.Store.Path); err != nil {
			return 0, err
		}
	}
	return s.Settings.KeepRuns()
}

// StoreRun checks a run and hands it to write, which is a store's Append or Deliver.
func (s *Setup) StoreRun(run hostabi.Run, write func(run hostabi.Run, keep int, now hostabi.Instant) error) error {
	run, err := core.StorableRun(run)
	if err != nil {
		return err
	}
	keep, err := s.PrepareToStore()
	if err != nil {
		return err
	}
	return write(run, keep, hostabi.InstantOf(s.Now()))
}
