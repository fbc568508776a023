//go:build wasip1

package main

import (
	"encoding/json"
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/internal/wire"
)

//go:wasmimport eta now
func importNow(query address) address

//go:wasmimport eta timezone
func importTimezone(query address) address

//go:wasmimport eta runs
func importRuns(query address) address

//go:wasmimport eta append_run
func importAppendRun(query address) address

//go:wasmimport eta kanban
func importKanban(query address) address

//go:wasmimport eta cron
func importCron(query address) address

// importedHost is the [hostabi.Host] made of the imports.
type importedHost struct{}

func (importedHost) Now() (time.Time, error) {
	now, err := ask[hostabi.Instant](importNow, wire.Nothing{})
	return now.Time(), err
}

func (importedHost) Timezone() (hostabi.Zone, error) {
	return ask[hostabi.Zone](importTimezone, wire.Nothing{})
}

func (importedHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	reply, err := exchange(importRuns, query)
	if err != nil {
		return hostabi.History{}, err
	}
	return wire.DecodeHistory(reply)
}

func (importedHost) AppendRun(run hostabi.Run) error {
	_, err := ask[wire.Nothing](importAppendRun, run)
	return err
}

func (importedHost) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	return ask[hostabi.Board](importKanban, query)
}

func (importedHost) Cron(query hostabi.CronQuery) (hostabi.Cron, error) {
	return ask[hostabi.Cron](importCron, query)
}

func ask[T any](imported func(address) address, query any) (value T, err error) {
	reply, err := exchange(imported, query)
	if err != nil {
		return value, err
	}
	return wire.Decode[T](reply)
}

func exchange(imported func(address) address, query any) (reply []byte, err error) {
	data, err := json.Marshal(query)
	if err != nil {
		return nil, err
	}
	return take(imported(give(data))), nil
}
