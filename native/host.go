// Package native is eta's host on a real computer: the system clock and time zone, the user's
// settings, a SQLite store of runs (docs/install.md#the-store) and Hermes's files (docs/hermes.md).
package native

import (
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/driver"
	"github.com/eta/eta/native/internal/setup"
)

// Options overrides what a Host would find for itself. The zero value uses the environment and the user's settings.
type Options struct {
	// Store is the store's path. It wins over every other choice.
	Store string
	// HermesHome selects that Hermes home's store, boards and cron jobs. It wins over HERMES_HOME.
	HermesHome string
	// StoreWait is how long a call waits for a locked store or live session; 0 means 10 seconds.
	StoreWait time.Duration
	// Now stops the clock at that time, unless it is zero.
	Now time.Time
	// Timezone comes before every other choice of zone.
	Timezone string
	// Ask hands on a question for the decision model, and must not wait for the answer. If it is nil,
	// [Host.AskModel] runs in a goroutine, which suits a long-lived program.
	Ask func(core.ModelAsk)
	// CatchUp, if set, gives the events that a running session has missed, and changes nothing.
	// [Host.Sessions] applies them first.
	CatchUp func(core.LiveState) []core.LiveEvent
}

func (o Options) choices() setup.Choices {
	return setup.Choices{Store: o.Store, HermesHome: o.HermesHome, StoreWait: o.StoreWait, Now: o.Now, Timezone: o.Timezone}
}

// Host implements [hostabi.Host]. It is safe for concurrent use and sees what other processes store.
// It holds no file open between calls, so there is nothing to close.
type Host struct {
	_ [0]func() // not comparable, so that it may gain any field

	setup  *setup.Setup
	driver *driver.Driver
}

var _ hostabi.Host = (*Host)(nil)

// Open reads the settings and chooses the store, which it neither opens nor creates.
func Open(options Options) (*Host, error) {
	chosen, err := setup.Open(options.choices())
	if err != nil {
		return nil, err
	}
	return &Host{setup: chosen, driver: &driver.Driver{Setup: chosen, Ask: options.Ask, CatchUp: options.CatchUp}}, nil
}

// Folder gives eta's own folder, which need not exist. It is empty when there is no home folder to put it in.
func (h *Host) Folder() string { return h.setup.Folder }

// StorePath gives the absolute path of the store that [Open] chose, which need not exist.
func (h *Host) StorePath() string { return h.setup.Store.Path }

// Now reads the system clock.
func (h *Host) Now() (time.Time, error) { return h.setup.Now(), nil }

// Timezone gives the choices of zone in order: the option, the Hermes plugin's setting, eta's setting,
// Hermes's zone, then the computer's own.
func (h *Host) Timezone() (hostabi.Zone, error) { return h.setup.Timezone() }
