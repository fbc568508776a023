package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const minTokenLength, maxTokenLength = 16, 1024

// Inline styles are for the plotting library. No script but the bundle ever runs.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard keeps other web pages, and with a token everybody who lacks it, from reading or writing.
type guard struct {
	token   string
	origins []string
}

func newGuard(options Options) (guard, error) {
	g := guard{token: options.Token}
	unsendable := strings.ContainsFunc(g.token, func(r rune) bool { return r <= ' ' || r > '~' })
	if g.token != "" && (unsendable || len(g.token) < minTokenLength || len(g.token) > maxTokenLength) {
		return g, fmt.Errorf("the token must be %d to %d ASCII characters with no spaces; "+
			"make one with: openssl rand -hex 16", minTokenLength, maxTokenLength)
	}
	for _, text := range options.AllowOrigins {
		origin, err := parseOrigin(text)
		if err != nil {
			return g, err
		}
		g.origins = append(g.origins, origin)
	}
	return g, nil
}

// parseOrigin spells an origin as a browser sends it. Any scheme will do, since desktop apps have their own.
func parseOrigin(text string) (string, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || u.Scheme == "" || u.Hostname() == "" || strings.ContainsAny(u.Host, "*,") ||
		strings.TrimSuffix(u.String(), "/") != u.Scheme+"://"+u.Host {
		return "", fmt.Errorf("--allow-origin cannot be %.80q; give one app's scheme, host and port, such as http://localhost:5173", text)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort), nil
}

func (g guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin, api := w.Header(), r.Header.Get("Origin"), strings.HasPrefix(r.URL.Path, "/api/")
		setSecurityHeaders(header)
		invited := slices.Contains(g.origins, origin)
		if invited {
			header.Set("Access-Control-Allow-Origin", origin)
		}
		switch {
		// A page that points its own name at this address has no token, so with one any name will do.
		case g.token == "" && !isLoopbackName(r.Host):
			refuse(w, http.StatusForbidden, "forbidden_host",
				"without a token eta answers only as localhost or a loopback address; use one of those, or set ETA_TOKEN")
		case !invited && (isForeignOrigin(r) || api && isForeignFetch(r)):
			refuse(w, http.StatusForbidden, "forbidden_origin",
				"another web page may not use eta; to admit your own app, start eta serve with --allow-origin")
		case invited && r.Method == http.MethodOptions:
			header.Set("Access-Control-Allow-Methods", "GET, POST")
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
		case api && g.token != "" && !g.hasToken(r):
			header.Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "unauthorized",
				"the token is missing or wrong; open the dashboard as /#token=TOKEN, or send Authorization: Bearer TOKEN")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func setSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	header.Set("Cache-Control", "no-store")
	header.Set("Vary", "Origin")
}

// isLoopbackName ignores the port, which a tunnel may change.
func isLoopbackName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// isForeignOrigin takes https as the dashboard's own too, for a proxy that adds TLS.
func isForeignOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
}

// isForeignFetch catches another page's images and scripts, which carry no Origin but could hold streams open.
func isForeignFetch(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "cross-site" || site == "same-site"
}

// hasToken compares digests, so that the time taken gives away neither the token nor its length.
func (g guard) hasToken(r *http.Request) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(g.token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
