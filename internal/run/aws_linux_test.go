package run_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

const (
	isolatedVariable = "TEST_IS_ISOLATED"
	motoAddress      = "127.0.0.1:18900"
)

// moto invents addresses for its instances. So the test runs again in a network
// namespace that has only loopback, and gives the module no user to log in as.
func TestModulesForAWS(t *testing.T) {
	u := newUser(t)
	clout := u.withProviders("aws", "tls") + "AWS_ACCESS_KEY_ID=made-up AWS_SECRET_ACCESS_KEY=made-up AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=http://" + motoAddress + " clout "
	moto, ip := testenv.Program(t, "moto_server"), testenv.Program(t, "ip")
	if os.Getenv(isolatedVariable) == "" {
		isolate := []string{testenv.Program(t, "unshare"), "--net"}
		if os.Geteuid() != 0 {
			isolate = append(isolate, "--map-root-user")
		}
		if exec.Command(isolate[0], append(isolate[1:], "true")...).Run() != nil {
			testenv.Missing(t, "a network namespace")
		}
		self, err := os.Executable()
		u.check(err)
		again := exec.Command(isolate[0], append(isolate[1:], self, "-test.v", "-test.run=^TestModulesForAWS$")...)
		again.Env = append(os.Environ(), isolatedVariable+"=1")
		if output, err := again.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	interfaces, err := net.Interfaces()
	u.check(err)
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 {
			t.Fatalf("this is no namespace of its own, as %s is up", found.Name)
		}
	}
	u.check(exec.Command(ip, "link", "set", "lo", "up").Run())
	server := exec.Command(moto, "-H", "127.0.0.1", "-p", strings.Split(motoAddress, ":")[1])
	u.check(server.Start())
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	describe := func(what string) string {
		request, err := http.NewRequest(http.MethodGet, "http://"+motoAddress+"/?Version=2016-11-15&Action=Describe"+what, nil)
		u.check(err)
		request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=made-up/20200101/eu-west-1/ec2/aws4_request")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return string(text)
	}
	var image string
	u.await("moto", func() bool {
		image = regexp.MustCompile(`ami-[0-9a-f]+`).FindString(describe("Images"))
		return image != ""
	})

	u.write("inventory.yaml", strings.NewReplacer("AWS", filepath.Join(testenv.Root(t), "examples", "modules", "aws"), "IMAGE", image).Replace(`
creates:
  tosca.nodes.Compute: {module: AWS/compute, variables: {region: eu-west-1, ami: IMAGE}}
  tosca.nodes.BlockStorage: {module: AWS/volume, variables: {region: eu-west-1}}`))
	u.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    disk: {type: BlockStorage, properties: {name: data, size: 500 GB}}
    vm:
      type: Compute
      capabilities: {host: {properties: {num_cpus: 4, mem_size: 6 GB}}}
      requirements: [local_storage: {node: disk, relationship: {type: AttachesTo, properties: {location: /data, device: /dev/sdh}}}]`)
	u.expect(0, "tosca compile app.yaml -o app.clout")
	u.expect(0, clout+"run install app.clout --state state --with inventory=inventory.yaml")
	u.says(describe("Instances"), "<instanceType>t3.xlarge<", "<name>running<", "<deviceName>/dev/sdh<")
	u.says(describe("Volumes"), "<size>466<")
	status, _ := u.expect(0, "clout status --state state")
	if strings.Contains(status, "PRIVATE KEY") {
		t.Errorf("the status shows a key:\n%s", status)
	}
	u.expect(0, clout+"run uninstall --deployed --state state")
	if u.says(describe("Instances"), "<name>terminated<"); strings.Contains(describe("Volumes"), "<size>466<") {
		t.Error("the volume is left")
	}
}
