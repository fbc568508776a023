// Command eta answers "when will this be done?" from real run history.
package main

import (
	"os"

	"github.com/eta/eta/cmd/eta/internal/cli"
	"github.com/eta/eta/cmd/eta/internal/termux"
)

func main() {
	delayFirstCollection()
	termux.Adapt()
	os.Exit(cli.Main(os.Args))
}
