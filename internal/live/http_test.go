//go:build live

package live

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/workload"
)

// webServer answers every request with its name, or else with its address, which it returns.
func webServer(t *testing.T, name string) string {
	l := listen(t)
	if name == "" {
		name = l.Addr().String()
	}
	go func() {
		_ = http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, name) }))
	}()
	return l.Addr().String()
}

// webClient sends a key byte for byte, as both the target and the header X-Key.
func webClient(t *testing.T, port string) func(string) string {
	conn := fixture.Must(net.Dial("tcp", "127.0.0.1:"+port))
	t.Cleanup(func() { _ = conn.Close() })
	replies := bufio.NewReader(conn)
	return func(key string) string {
		fixture.Must(fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: test\r\nX-Key: %[1]s\r\n\r\n", key))
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = reply.Body.Close() }()
		return string(fixture.Must(io.ReadAll(reply.Body)))
	}
}

func TestNginx(t *testing.T) {
	for seed := range 8 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, port, pool := workload.Random(uint64(seed)), freePorts(1)[0], ""
			for i := range 4 + random.IntN(20) {
				state := ""
				if seed >= 2 && i%5 == 3 {
					state = []string{" down", " backup"}[i/5%2]
				}
				pool += fmt.Sprintf("server %s weight=%d%s;\n", webServer(t, ""), 1+random.IntN(6), state)
			}
			pool += "hash $request_uri" + []string{" consistent;", ";"}[seed%2]
			path, p := model(t, fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; events {}
				http {
					access_log off; keepalive_requests 10000;
					client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
					upstream pool { %s }
					server { listen 127.0.0.1:%s; location / { proxy_pass http://pool; } }
				}`, pool, port))
			start(t, port, "nginx", "-p", t.TempDir(), "-e", "stderr", "-c", path)
			agree(t, p, keys(random), webClient(t, port))
		})
	}
}

func TestHAProxy(t *testing.T) {
	hashes := []string{"", "sdbm", "sdbm avalanche", "djb2", "djb2 avalanche", "crc32", "crc32 avalanche"}
	for seed := range 2 * len(hashes) {
		hash, balance := hashes[seed/2], []string{"uri", "hdr(X-Key)", "uri whole", "hash req.fhdr(X-Key)"}[seed%4]
		t.Run(hash+" "+balance, func(t *testing.T) {
			random, port, pool := workload.Random(uint64(seed)), freePorts(1)[0], ""
			for i := range 4 + random.IntN(20) {
				setting := []string{
					"", fmt.Sprint("weight ", 1+random.IntN(256)), fmt.Sprint("id ", 2*i+1), "disabled", "backup", "weight 0",
				}[random.IntN(min(i+1, 6))]
				pool += fmt.Sprintf("  server s%d %s %s\n", i, webServer(t, fmt.Sprint("s", i)), setting)
			}
			if seed == 1 || seed == 2 { // only backups are left
				pool = strings.Repeat("  option allbackups\n", seed-1) + "  default-server backup\n" + pool
			}
			path, p := model(t, fmt.Sprintf(`global
  maxconn 100
defaults
  mode http
  option accept-invalid-http-request
  timeout connect 5s
  timeout client 30s
  timeout server 30s
  hash-type consistent %s
  default-server weight 20
listen pool
  bind 127.0.0.1:%s
  balance %s
%s`, hash, port, balance, pool))
			start(t, port, "haproxy", "-db", "-f", path)
			agree(t, p, keys(random), webClient(t, port))
		})
	}
}
