package kubernetes_test

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/testenv"
)

const patience = 2 * time.Minute

// freePorts returns distinct ports of loopback.
func freePorts(t *testing.T, count int) (ports []int) {
	t.Helper()
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// server is a program that runs until its test ends.
type server struct {
	command *exec.Cmd
	log     bytes.Buffer
	ended   chan struct{}
}

func (p *project) start(program string, arguments ...string) *server {
	p.Helper()
	s := &server{command: p.command(program, arguments...), ended: make(chan struct{})}
	s.command.Stdout, s.command.Stderr, s.command.WaitDelay = &s.log, &s.log, time.Second
	p.check(s.command.Start())
	go func() {
		_ = s.command.Wait()
		close(s.ended)
	}()
	p.Cleanup(func() {
		_ = s.command.Process.Kill()
		<-s.ended
	})
	return s
}

func (p *project) await(s *server, isReady func() bool) {
	p.Helper()
	for deadline := time.After(patience); !isReady(); {
		select {
		case <-deadline:
			_ = s.command.Process.Kill()
		case <-s.ended:
			p.Fatalf("%s did not get ready:\n%s", s.command.Path, &s.log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

const (
	registryUser     = "tester"
	registryPassword = "registry " + secretMark
)

// startRegistry returns its address.
func (p *project) startRegistry() string {
	p.Helper()
	testenv.Program(p, "docker-registry")
	testenv.Program(p, "htpasswd")
	address := fmt.Sprint("127.0.0.1:", freePorts(p.T, 1)[0])
	p.run("htpasswd", "-Bbc", "-C", "4", "htpasswd", registryUser, registryPassword)
	p.write("registry.yml", fmt.Sprintf(`version: 0.1
storage: {filesystem: {rootdirectory: %q}}
http: {addr: %q}
auth: {htpasswd: {realm: test, path: htpasswd}}
`, p.path("registry"), address))
	p.await(p.start("docker-registry", "serve", "registry.yml"), func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return address
}

// startCluster starts an API server with no nodes, and returns the variables that point kubectl at it.
func (p *project) startCluster() []string {
	p.Helper()
	for _, program := range []string{"etcd", "kube-apiserver", "kubectl", "openssl"} {
		testenv.Program(p, program)
	}
	ports := freePorts(p.T, 3)
	etcd, api := fmt.Sprint("http://127.0.0.1:", ports[0]), fmt.Sprint("https://127.0.0.1:", ports[2])
	peer := fmt.Sprint("http://127.0.0.1:", ports[1])
	p.start("etcd", "--data-dir", "etcd", "--unsafe-no-fsync", "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	p.run("openssl", "genrsa", "-out", "accounts.key", "2048")
	p.write("tokens.csv", "test-token,admin,1,system:masters\n")
	apiServer := p.start("kube-apiserver", "--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1",
		"--secure-port", fmt.Sprint(ports[2]), "--endpoint-reconciler-type", "none", "--cert-dir", "certs", "--token-auth-file", "tokens.csv",
		"--authorization-mode", "RBAC", "--service-cluster-ip-range", "10.96.0.0/16", "--service-account-issuer", api,
		"--service-account-key-file", "accounts.key", "--service-account-signing-key-file", "accounts.key")
	p.write("kubeconfig", fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, certificate-authority: certs/apiserver.crt}}]
users: [{name: test, user: {token: test-token}}]
contexts: [{name: test, context: {cluster: test, user: test}}]
`, api))
	programs := filepath.Dir(testenv.Program(p, "kube-apiserver")) + string(filepath.ListSeparator) + os.Getenv("PATH")
	variables := []string{"KUBECONFIG=" + p.path("kubeconfig"), "KUBECACHEDIR=" + p.path("cache"), "PATH=" + programs}
	p.env = append(p.env, variables...)
	p.await(apiServer, func() bool {
		if !strings.Contains(p.read("certs/apiserver.crt"), "END CERTIFICATE") {
			return false
		}
		_, _, err := p.try("kubectl", "get", "--raw", "/readyz")
		if err == nil {
			_, _, err = p.try("kubectl", "get", "--raw", "/api/v1/namespaces/default")
		}
		return err == nil
	})
	return variables
}
