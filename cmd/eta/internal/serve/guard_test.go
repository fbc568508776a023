package serve

import (
	"strings"
	"testing"
)

const inventedToken = "invented-token-for-tests"

func TestOtherPagesCanNeitherReadNorWrite(t *testing.T) {
	s := start(t, openHost(t), Options{AllowOrigins: []string{"http://localhost:5173"}})
	for _, headers := range [][]string{
		{"Host: rebound.example", "Origin: http://rebound.example"},
		{"Host: localhost.example"},
		{"Host: 127.0.0.1.example:3820"},
		{"Origin: https://other.example"},
		{"Origin: null"},
		{"Origin: http://localhost:5174"},
		{"Origin: http://localhost:5173.example"},
		{"Sec-Fetch-Site: cross-site"},
		{"Sec-Fetch-Site: same-site"},
	} {
		for _, route := range []string{
			"POST /api/call",
			"POST /api/live",
			"OPTIONS /api/call",
			"GET /api/sessions",
			"GET /api/events",
			"GET /api/info",
		} {
			header := s.want(403, `"forbidden_`, route, recordARun, append(headers, asJSON)...)
			if got := header.Get("Access-Control-Allow-Origin"); got != "" {
				t.Errorf("%s %q is shared with %s", route, headers, got)
			}
		}
	}
	for _, kind := range []string{
		"",
		"text/plain",
		"text/plain; application/json",
		"application/x-www-form-urlencoded",
		"multipart/form-data",
	} {
		s.want(415, "application/json", "POST /api/call", recordARun, "Content-Type: "+kind)
	}
	s.want(200, `"lanes":{}`, "POST /api/call", `{"op": "history"}`, asJSON)
}

func TestTheDashboardIsAdmitted(t *testing.T) {
	s := start(t, openHost(t), Options{})
	for _, host := range []string{"localhost:9000", "LocalHost", "127.0.0.1:3820", "[::1]:3820"} {
		s.want(200, "recorded", "POST /api/call", recordARun, asJSON, "Host: "+host, "Origin: http://"+host, "Sec-Fetch-Site: same-origin")
	}
	header := s.want(200, "<title>", "GET /", "", "Sec-Fetch-Site: cross-site") // a link from elsewhere
	for name, want := range map[string]string{
		"Content-Security-Policy": "frame-ancestors 'none'",
		"X-Frame-Options":         "DENY",
		"X-Content-Type-Options":  "nosniff",
	} {
		if !strings.Contains(header.Get(name), want) {
			t.Errorf("%s is %q", name, header.Get(name))
		}
	}
	if policy := header.Get("Content-Security-Policy"); !strings.Contains(policy, "script-src 'self';") {
		t.Errorf("other scripts may run under %q", policy)
	}
}

func TestAllowedOrigins(t *testing.T) {
	s := start(t, openHost(t), Options{
		Token:        inventedToken,
		AllowOrigins: []string{" http://LocalHost:5173/", "https://app.example:443", "app://bundle"},
	})
	for _, origin := range []string{"http://localhost:5173", "https://app.example", "app://bundle"} {
		from := "Origin: " + origin
		preflight := s.want(204, "", "OPTIONS /api/call", "", from, "Access-Control-Request-Method: POST")
		refusal := s.want(401, "unauthorized", "GET /api/info", "", from)
		reply := s.want(200, "recorded", "POST /api/call", recordARun, from, asJSON, "Sec-Fetch-Site: cross-site",
			"Authorization: Bearer "+inventedToken)
		const allow = "Access-Control-Allow-Origin"
		if preflight.Get(allow) != origin || refusal.Get(allow) != origin || reply.Get(allow) != origin ||
			!strings.Contains(preflight.Get("Access-Control-Allow-Headers"), "Authorization") {
			t.Errorf("%s got %v, %v and %v", origin, preflight, refusal, reply)
		}
	}
	for _, text := range []string{
		"", "*", "null", "localhost:5173", "http://", "https://*.example", "http://a.example/app", "http://me@a.example",
		"http://a.example,http://b.example", "file://",
	} {
		if origin, err := parseOrigin(text); err == nil {
			t.Errorf("%q was read as %q", text, origin)
		}
	}
}

func TestToken(t *testing.T) {
	s := start(t, openHost(t), Options{Token: inventedToken})
	for _, given := range []string{
		"",
		"Bearer",
		inventedToken,
		"Basic " + inventedToken,
		"Bearer " + inventedToken[1:],
		"Bearer " + inventedToken + "s",
	} {
		for _, route := range []string{
			"POST /api/call",
			"POST /api/live",
			"GET /api/sessions",
			"GET /api/events",
			"GET /%61pi/info",
			"GET //api/info",
		} {
			s.want(401, "unauthorized", route, "", asJSON, "Authorization: "+given)
		}
	}
	s.want(200, "<title>", "GET /", "", "Host: desk.example")
	s.want(200, "version", "GET /api/info", "", "Host: desk.example", "Authorization: bearer "+inventedToken)
	s.want(403, "forbidden_origin", "GET /api/info", "", "Origin: null", "Authorization: Bearer "+inventedToken)
	for _, token := range []string{"short", "two words that are long", "pässwörd-of-some-length", strings.Repeat("x", maxTokenLength+1)} {
		if _, err := newGuard(Options{Token: token}); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("%.20q: %v", token, err)
		}
	}
}

// Nothing listens in this test.
func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for text, want := range map[string]string{
		DefaultAddress: "http://127.0.0.1:3820/", "8080": "http://127.0.0.1:8080/", "[::1]:80": "http://[::1]:80/",
		"http://127.0.0.1:81/": "http://127.0.0.1:81/",
	} {
		if address, err := chooseAddress(Options{Address: text}); err != nil || urlOf(address) != want {
			t.Errorf("%q gave %v, %v", text, address, err)
		}
	}
	for _, text := range []string{":3820", "0.0.0.0:3820", "[::]:3820", "192.0.2.1:3820"} {
		if _, err := chooseAddress(Options{Address: text}); err == nil || !strings.Contains(err.Error(), "ETA_TOKEN") {
			t.Errorf("%q with no token: %v", text, err)
		}
		if _, err := chooseAddress(Options{Address: text, Token: inventedToken}); err != nil {
			t.Errorf("%q with a token: %v", text, err)
		}
	}
	for _, text := range []string{"", "70000", "-1", "127.0.0.1"} {
		if _, err := chooseAddress(Options{Address: text, Token: inventedToken}); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestPortInUse(t *testing.T) {
	host := openHost(t)
	if _, err := Listen(host, Options{Address: start(t, host, Options{}).url}); err == nil || !strings.Contains(err.Error(), "--listen 0") {
		t.Errorf("got %v", err)
	}
}
