//go:build unix

package run_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"
)

// The mirror has the provider packed, as a registry does.
func TestProviderIsInstalledOnce(t *testing.T) {
	u := newUser(t)
	unpacked, _ := filepath.Glob(u.providers("local") + "/registry.terraform.io/hashicorp/local/*/*")
	version, platform := filepath.Base(filepath.Dir(unpacked[0])), filepath.Base(unpacked[0])
	mirror := u.path("mirror/registry.terraform.io/hashicorp/local")
	u.check(os.MkdirAll(mirror, 0o700))
	packed, err := os.Create(mirror + "/terraform-provider-local_" + version + "_" + platform + ".zip")
	u.check(err)
	defer packed.Close()
	archive := zip.NewWriter(packed)
	u.check(archive.AddFS(os.DirFS(unpacked[0])))
	u.check(archive.Close())
	u.write("tofurc", "provider_installation {\n  filesystem_mirror { path = \""+u.path("mirror")+"\" }\n}")
	clout := "env PARTITURA_CACHE=" + u.path("cache") + " TF_CLI_CONFIG_FILE=" + u.path("tofurc") + " clout "
	const module = `
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
resource "local_file" "only" {
  filename = "made"
  content  = "it"
}`
	u.compileModule(module, "")
	u.expect(0, clout+"run install app.clout --state state --local")

	// No other instance could unpack it now.
	u.check(packed.Truncate(0))
	u.compileModule(module, "    twin: {copy: it}")
	u.expect(0, clout+"run update app.clout --state state")
	if made, _ := filepath.Glob(u.path("state/modules/*/module/it/made")); len(made) != 2 {
		t.Errorf("the instances have made %v", made)
	}
}
