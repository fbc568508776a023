// Package serve is the HTTP side of `eta serve`: the dashboard's files, the core's ops and a stream of
// live countdowns (docs/dashboard.md).
package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const (
	maxBodyBytes   = 16 << 20
	maxHeaderBytes = 64 << 10
	maxCalls       = 16
	maxClients     = 256

	// patience is how long a peer may take to send a request or to accept a write.
	patience      = 30 * time.Second
	shutdownGrace = 2 * time.Second
)

// errStopping tells the end of the server from that of one client.
var errStopping = errors.New("the server is stopping")

// Host is the part of a [native.Host] that a server uses.
type Host interface {
	hostabi.Host
	Live(core.LiveEvent) (core.LiveStepReply, error)
	Sessions(native.SessionFilter) ([]core.SessionRow, error)
}

// Options says where a server listens and whom it admits.
type Options struct {
	// Address is HOST:PORT, or a port on loopback.
	Address string
	// Token, unless empty, is asked of every request under /api/.
	Token string
	// AllowOrigins names the web apps that may call, beside the dashboard.
	AllowOrigins []string
	Version      string
	Demo         bool
}

// Server is bound to an address and answers once [Server.Run] is called.
type Server struct {
	listener net.Listener
	handler  http.Handler
}

// Listen checks the options, and only then takes the address.
func Listen(host Host, options Options) (*Server, error) {
	guard, err := newGuard(options)
	if err != nil {
		return nil, err
	}
	address, err := chooseAddress(options)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen, or let eta find a free port with --listen 0", err)
	}
	return &Server{listener: listener, handler: guard.protect(newRoutes(host, options))}, nil
}

// URL is where a browser on this computer finds the dashboard.
func (s *Server) URL() string { return urlOf(s.address()) }

// Loopback reports whether only this computer can connect.
func (s *Server) Loopback() bool { return s.address().IP.IsLoopback() }

func (s *Server) address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Run serves until ctx ends, which closes the streams and gives calls under way a moment to finish.
func (s *Server) Run(ctx context.Context) error {
	requests, stopRequests := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stopRequests(nil)
	server := &http.Server{
		Handler: s.handler, BaseContext: func(net.Listener) context.Context { return requests },
		ReadTimeout: patience, WriteTimeout: patience, MaxHeaderBytes: maxHeaderBytes,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	stopRequests(errStopping)
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	_ = server.Shutdown(grace) // what outlasts the grace is cut off by Close
	return nil
}
