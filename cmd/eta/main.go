// Command eta answers "when will this be done?" from real run history.
package main

import (
	"os"

	"github.com/eta/eta/cmd/eta/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
