package store

import (
	"os"
	"sync/atomic"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// One question about an unknown name makes several queries of all lanes. They share one listing.
const (
	// memoLife bounds the harm of a removal that the files' stamps miss, as one that was being committed then.
	memoLife = 2 * time.Second
	// Fewer lanes than memoLanes are listed again in about a millisecond.
	memoLanes = 200
)

// fileStamp changes when a file is written. It is zero for a file that is missing or empty.
type fileStamp struct{ size, modified int64 }

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

// storeStamp tells one state of a store from another.
type storeStamp struct {
	path      string
	main, log fileStamp
	// lastRow comes from the snapshot itself, so no added run is ever missed.
	lastRow int64
}

// stamp must be taken before the snapshot, so that a write in between spoils the memo.
func (s Store) stamp() storeStamp {
	path := s.realPath()
	return storeStamp{path: path, main: stampOf(path), log: stampOf(path + "-wal")}
}

type laneMemo struct {
	stamp storeStamp
	names laneRange
	at    time.Time
	lanes []laneEnd
}

var lastListing atomic.Pointer[laneMemo]

// lanesIn gives a list that must not be changed.
func lanesIn(conn *sqlite3.Conn, found layout, stamp storeStamp, names laneRange) (lanes []laneEnd, err error) {
	stamp.lastRow, err = queryInt(conn, lastRow)
	if err != nil {
		return nil, err
	}
	memo := lastListing.Load()
	if memo != nil && memo.stamp == stamp && memo.names == names && time.Since(memo.at) < memoLife {
		return memo.lanes, nil
	}
	if found.hasLaneTable() {
		lanes, err = readLaneTable(conn, names)
	} else {
		lanes, err = scanLanes(conn, names)
	}
	if err == nil && len(lanes) >= memoLanes {
		lastListing.Store(&laneMemo{stamp, names, time.Now(), lanes})
	}
	return lanes, err
}
