package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eta/eta/cmd/eta/internal/serve"
	"github.com/eta/eta/cmd/eta/internal/serve/demo"
	"github.com/eta/eta/cmd/eta/internal/term"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "Serve the dashboard and an HTTP API", ArgsUsage: "[--demo] [--listen ADDRESS]",
		Description: `Examples:
  eta serve --demo
  eta serve --allow-origin http://localhost:5173`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "demo", Usage: "show invented data, and touch none of your own", DisableDefaultText: true},
			&cli.StringFlag{Name: "listen", Value: serve.DefaultAddress,
				Usage: "`ADDRESS` or port; 0 finds a free port, and all but loopback need a token"},
			&cli.StringSliceFlag{Name: "allow-origin", Usage: "let the web app at this `ORIGIN` call; repeat it for each"},
			&cli.StringFlag{Name: "token-file", Usage: "ask callers for the token in this `FILE`, in place of ETA_TOKEN", TakesFile: true},
		},
		Action: func(c *cli.Context) error {
			if c.Bool("demo") {
				return serveDemo(c)
			}
			return action(func(in invocation) error { return serveUntilStopped(in, in.host) })(c)
		},
	}
}

// serveDemo opens no host, which would read the user's settings.
func serveDemo(c *cli.Context) error {
	options, err := hostOptions(c)
	if err != nil {
		return err
	}
	if options.Store != "" || options.HermesHome != "" {
		return errors.New("--demo shows only invented data; leave out either it, or --store and --hermes-home")
	}
	in := invocation{Context: c, out: c.App.Writer.(*term.Screen), errOut: c.App.ErrWriter.(*term.Screen)}
	return serveUntilStopped(in, demo.New(func() time.Time { return cmp.Or(options.Now, time.Now()) }, options.Timezone))
}

func serveUntilStopped(in invocation, host serve.Host) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	token, err := serveToken(in.String("token-file"))
	if err != nil {
		return err
	}
	stopped, stop := signal.NotifyContext(in.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := serve.Listen(host, serve.Options{
		Address: in.String("listen"), Token: token, AllowOrigins: in.StringSlice("allow-origin"),
		Version: in.App.Version, Demo: in.Bool("demo"),
	})
	if err != nil {
		return err
	}
	if err := announce(in, server, token != ""); err != nil {
		return err
	}
	return server.Run(stopped)
}

// announce keeps standard output to the URL, for a script to read.
func announce(in invocation, server *serve.Server, hasToken bool) error {
	if err := in.show(map[string]string{"url": server.URL()}, func() { in.out.Put(server.URL(), "\n") }); err != nil {
		return err
	}
	if !server.Loopback() {
		in.errOut.Line(term.Red,
			"Other computers can connect. The link is plain HTTP, so anyone on the way can read the token and your runs.")
	}
	if !in.Bool("json") {
		if hasToken {
			in.errOut.Line(term.Dim, "Add #token= and your token to that address.")
		}
		in.errOut.Line(term.Dim, "Open it in a browser. Ctrl-C stops the server.")
	}
	return errors.Join(in.out.Flush(), in.errOut.Flush())
}

func serveToken(path string) (string, error) {
	if path == "" {
		return strings.TrimSpace(os.Getenv("ETA_TOKEN")), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	defer file.Close()
	// PowerShell and Notepad save with a byte order mark. The limit is far past the longest token.
	content, err := io.ReadAll(transform.NewReader(io.LimitReader(file, 1<<16), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	if token := strings.TrimSpace(string(content)); token != "" {
		return token, nil
	}
	return "", fmt.Errorf("--token-file: %s is empty; fill it with: openssl rand -hex 16", path)
}
