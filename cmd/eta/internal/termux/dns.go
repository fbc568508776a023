package termux

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// dialNameServer swaps the two local addresses that Go falls back on, as Android has no
// /etc/resolv.conf, for the first two servers in Termux's own file.
func dialNameServer(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, _ := net.SplitHostPort(address)
	if turn := slices.Index([]string{"127.0.0.1", "::1"}, host); turn >= 0 {
		path := filepath.Join(prefix(), "etc/resolv.conf")
		servers := nameServers(path)
		if len(servers) == 0 {
			return nil, fmt.Errorf("%s has no nameserver line; add one, or run: pkg install resolv-conf", path)
		}
		address = net.JoinHostPort(servers[turn%len(servers)], port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func nameServers(path string) (servers []string) {
	content, _ := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "nameserver" && net.ParseIP(words[1]) != nil {
			servers = append(servers, words[1])
		}
	}
	return servers
}
