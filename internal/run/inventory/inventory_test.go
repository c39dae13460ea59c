package inventory_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/inventory"
)

func TestConnections(t *testing.T) {
	folder := t.TempDir()
	inv, problems := inventory.Read(filepath.Join(folder, "inventory.yaml"), []byte(`
providers:
  cloud:
    hosts: [{name: h1, ssh: deploy@h1.example}, {name: h2}]
computes:
  vm: {ssh: "deploy@vm.example:2222", key: keys/deploy, address: 10.0.0.7}
  pool: [{local: true}, {ssh: "[::1]"}]
  cloud/large-1: {ssh: new.example}
`))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	local := inventory.Connection{Local: true, Address: "127.0.0.1"}
	for host, want := range map[inventory.Host]inventory.Connection{
		{}:                                   local,
		{Name: "vm"}:                         {User: "deploy", Hostname: "vm.example", Port: "2222", Key: filepath.Join(folder, "keys", "deploy"), Address: "10.0.0.7"},
		{Name: "pool"}:                       local,
		{Name: "pool", Instance: 1}:          {Hostname: "::1"},
		{Name: "h1", Provider: "cloud"}:      {User: "deploy", Hostname: "h1.example"},
		{Name: "large-1", Provider: "cloud"}: {Hostname: "new.example"},
	} {
		if got, ok := inv.Connection(host); !ok || got != want {
			t.Errorf("%s: got %+v, %v, want %+v", host, got, ok, want)
		}
	}
	for _, host := range []inventory.Host{{Name: "h2", Provider: "cloud"}, {Name: "pool", Instance: 2}, {Name: "h1"}} {
		if _, ok := inv.Connection(host); ok {
			t.Errorf("%s is bound", host)
		}
	}
	if _, ok := new(inventory.Inventory).Connection(inventory.Host{}); ok {
		t.Error("the orchestrator is bound with no inventory")
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		`[]`:                                    "must be a map",
		`compute: {}`:                           `unknown key "compute"`,
		`computes: {vm: a@b}`:                   `host "vm" must be a map`,
		`computes: {vm: {shh: b}}`:              `unknown key "shh"`,
		`computes: {vm: {key: k}}`:              "has neither",
		`computes: {vm: {ssh: b, local: true}}`: "has both",
		`computes: {vm: {local: yes please}}`:   "true or false",
		`computes: {vm: {ssh: [b]}}`:            "must be text",
		`computes: {vm: {ssh: -oOption=x}}`:     "not an SSH destination",
		`computes: {vm: {ssh: "b:70000"}}`:      "not an SSH destination",
		`computes: {vm: {ssh: "a:word@b"}}`:     "not an SSH destination",
		`computes: {vm: {ssh: "::1"}}`:          "not an SSH destination",
	} {
		_, problems := inventory.Read("inventory.yaml", []byte(source))
		if len(problems) != 1 || !strings.Contains(problems[0].Message, want) || problems[0].Range.Line != 1 {
			t.Errorf("%s: got %v, want %s", source, problems, want)
		}
	}
}

func TestHostKeysAsFilesHaveThem(t *testing.T) {
	outputs := data.NewMap("ssh", "vm.example", "host_key", "ssh-ed25519 AAAAa root@vm\n\n# vm.example:22 SSH-2.0\nvm.example ssh-rsa AAAAb\n")
	made, err := inventory.ReadMade(outputs, "", "")
	if err != nil || made.KnownHostsText != "\n* ssh-ed25519 AAAAa\n\n* ssh-rsa AAAAb\n" {
		t.Errorf("got %+v, %v", made, err)
	}
}
