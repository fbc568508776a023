// Package bounded reads input of unknown length, so that too much is refused before any of it is parsed.
package bounded

import (
	"errors"
	"io"
	"net"
)

// ErrTooLarge means that the input is over the limit.
var ErrTooLarge = errors.New("the input is too large")

// Read holds the input in pieces, because one growing slice would need a few times its size. Reading
// from the result lets go of them.
func Read(input io.Reader, limit int) (*net.Buffers, error) {
	var pieces net.Buffers
	const firstPiece, largestPiece = 4 << 10, 1 << 20
	total := 0
	for size := firstPiece; ; size = min(2*size, largestPiece) {
		piece := make([]byte, 0, min(size, limit+1-total))
		var err error
		for len(piece) < cap(piece) && err == nil { // io.ReadFull would hide an input that is cut off
			var n int
			n, err = input.Read(piece[len(piece):cap(piece)])
			piece = piece[:len(piece)+n]
		}
		pieces = append(pieces, piece)
		total += len(piece)
		switch {
		case total > limit:
			return nil, ErrTooLarge
		case errors.Is(err, io.EOF):
			return &pieces, nil
		case err != nil:
			return nil, err
		}
	}
}
