package serve

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

// DefaultAddress is on loopback. 3820 begins with "eta" on a telephone's keys.
const DefaultAddress = "127.0.0.1:3820"

func chooseAddress(options Options) (*net.TCPAddr, error) {
	text := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(options.Address), "http://"), "/")
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	address, err := net.ResolveTCPAddr("tcp", text)
	switch {
	case err != nil || text == "":
		return nil, fmt.Errorf("cannot listen on %.80q; give --listen a port up to 65535, or an address such as %s",
			options.Address, DefaultAddress)
	case !address.IP.IsLoopback() && options.Token == "":
		return nil, fmt.Errorf("other computers could reach %s, so it needs a token; "+
			"set ETA_TOKEN or give --token-file, or listen on 127.0.0.1:%d", text, address.Port)
	}
	return address, nil
}

func urlOf(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() { // which browsers refuse to open
		return fmt.Sprintf("http://localhost:%d/", address.Port)
	}
	return "http://" + address.String() + "/"
}
