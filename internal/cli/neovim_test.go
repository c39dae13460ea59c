package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestNeovim(t *testing.T) {
	nvim, root, folder := testenv.Program(t, "nvim"), testenv.Root(t), t.TempDir()
	if exec.Command(nvim, "--clean", "--headless", "-c", "if has('nvim-0.11') | quit | else | cquit | endif").Run() != nil {
		testenv.Missing(t, "nvim 0.11 or later")
	}
	const version = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
	for name, text := range map[string]string{
		"app.yaml": version + `imports: [my types.yaml]
topology_template:
  node_templates:
    a: {description: 🛒🛒é, type: Shopp}
`,
		"my types.yaml": version + `node_types:
  Shop:
    description: Sells things.
    properties:
      port: {type: integer, default: 80}
`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var stderr strings.Builder
	command := exec.Command(nvim, "--clean", "--headless", "-n",
		"-l", filepath.Join(root, "internal", "cli", "testdata", "neovim.lua"), filepath.Join(root, "docs", "editors.md"))
	command.Dir, command.Stderr = folder, &stderr
	command.Env = append(os.Environ(), "XDG_STATE_HOME="+folder)
	got, err := command.Output()
	const want = `problems: 1
  unknown-type at Shopp
problems: 0
hover: node type Shop||Sells things.
definition: my types.yaml 3 Shop
problems: 1
  unknown-type at Shop
problems: 0
completed: [    b: {description: 🛒, type: Shop, properties: { port:  ]
exit status: 0
`
	if err != nil || string(got) != want {
		log, _ := os.ReadFile(filepath.Join(folder, "nvim", "lsp.log"))
		t.Errorf("%v\n%s\n%s\ngot:\n%s\nwant:\n%s", err, &stderr, log, got, want)
	}
}
