package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/core"
)

func rpcCommand() *cli.Command {
	return &cli.Command{
		Name: "rpc", Usage: "Answer JSON requests on standard input, one line each",
		Description: `Example:
  echo '{"op": "estimate", "args": {"lane": "writer", "remaining_items": 14}}' | eta rpc`,
		Action: action(rpc),
	}
}

func rpc(in invocation) error {
	input := bufio.NewReaderSize(os.Stdin, 1<<16)
	for {
		line, err := readLine(input, core.MaxRequestBytes)
		if len(bytes.TrimSpace(line)) > 0 {
			reply := string(core.Call(in.host, line))
			if in.out.Terminal { // a program gets the same bytes as from every other host
				reply = escapeJSON(reply)
			}
			in.out.Put(reply, "\n")
			if err := in.out.Flush(); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readLine keeps only a little more than limit of a longer line: enough for the core to refuse it,
// while the next line is still read whole.
func readLine(input *bufio.Reader, limit int) ([]byte, error) {
	const longLine = 4 << 20
	var line []byte
	for {
		part, err := input.ReadSlice('\n')
		if len(line) > longLine && cap(line) <= limit {
			// Growing by steps would need a few times the line's size. Pages that stay unused cost no memory.
			line = append(make([]byte, 0, limit+input.Size()), line...)
		}
		if len(line) <= limit {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}
