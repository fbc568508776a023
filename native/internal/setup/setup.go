// Package setup settles what eta works with on this computer: its folder and settings, the store, the Hermes
// home, the clock and the time zone.
package setup

import (
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/settings"
	"github.com/eta/eta/native/internal/store"
)

const defaultStoreWait = 10 * time.Second

// AgentReadWait is how long a read of the store waits for a lock when an agent's turn waits for the read.
const AgentReadWait = 700 * time.Millisecond

// Choices are what the caller has decided. They have the meanings of native.Options.
type Choices struct {
	Store, HermesHome string
	StoreWait         time.Duration
	Now               time.Time
	Timezone          string
}

// Setup does not change once its store is chosen.
type Setup struct {
	Choices  Choices
	Settings *settings.File
	// Store has an empty Path when the only choice was the missing folder.
	Store store.Store

	// With no home folder, calls that need none of eta's files still work and others give NoFolder.
	Folder   string
	NoFolder error

	// Likewise, with no home folder and no Hermes home named, reading Hermes's files gives NoHermes.
	Hermes   hermes.Home
	NoHermes error
	// StoreHome is the home whose own store was chosen, if any. Another profile may be the active one.
	StoreHome hermes.Home
}

// Open reads the settings and chooses the store, which it neither opens nor creates.
func Open(choices Choices) (*Setup, error) {
	s := FindFolders(choices)
	if err := s.Settings.Load(); err != nil {
		return nil, err
	}
	if err := s.ChooseStore(); err != nil {
		return nil, err
	}
	return s, nil
}

// FindFolders is the first step of [Open], for a caller that goes on after a later step fails.
func FindFolders(choices Choices) *Setup {
	s := &Setup{Choices: choices}
	s.Folder, s.NoFolder = machine.Folder()
	s.Settings = settings.In(s.Folder, s.NoFolder)
	s.Hermes, s.NoHermes = hermes.FindHome(choices.HermesHome)
	return s
}

// Now reads the system clock, unless the clock is stopped.
func (s *Setup) Now() time.Time {
	if s.ClockStopped() {
		return s.Choices.Now
	}
	return time.Now()
}

// ClockStopped reports whether the caller gave a time to use in place of the real one.
func (s *Setup) ClockStopped() bool { return !s.Choices.Now.IsZero() }

// Timezone gives the choices of zone in order: the option, the Hermes plugin's setting, eta's setting,
// Hermes's zone, then the computer's own.
func (s *Setup) Timezone() (hostabi.Zone, error) {
	zone := machine.LocalZone(s.Now())
	prefer := func(name, source string) {
		if name != "" {
			zone = hostabi.Zone{Name: name, Source: source, Fallback: new(zone)}
		}
	}
	setting, err := s.Settings.Get(settings.TimezoneKey)
	pluginZone, hermesZone := s.HermesZones()
	prefer(hermesZone, "hermes")
	prefer(setting, "plugin setting")
	prefer(pluginZone, "plugin setting")
	prefer(s.Choices.Timezone, "argument")
	return zone, err
}
