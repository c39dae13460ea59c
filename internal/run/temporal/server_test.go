package temporal

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/partitura/partitura/internal/dev/temporaltest"
)

// A development server has neither TLS nor API keys, so a gateway adds them.
func TestTLSAndAPIKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, temporaltest.Options{})
	transport := &http.Transport{Protocols: &http.Protocols{}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.Address})
	proxy.Transport = transport
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	gateway := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "Bearer sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, request)
	}))
	gateway.EnableHTTP2 = true
	gateway.StartTLS()
	t.Cleanup(gateway.Close)
	r.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gateway.Certificate().Raw})))
	settings := func(apiKey string) []string {
		return []string{"TEMPORAL_ADDRESS=" + gateway.Listener.Addr().String(), "TEMPORAL_TLS_SERVER_CA_CERT_PATH=" + r.folder + "/ca.pem", "TEMPORAL_API_KEY=" + apiKey}
	}

	r.compile(traced, 1, 1)
	r.worker("a", "--local", settings("sesame")...)
	r.start(install, settings("barley")...).wait(1).says("error[temporal]", "401 (Unauthorized)")
	r.start(install, settings("sesame")...).wait(0).says("first: by n0")
}
