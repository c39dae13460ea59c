//go:build unix

package executor_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/run/executor"
)

// withEachAnsible runs a test with an ansible-core from before 2.19, which changed templating, and with a later one.
func withEachAnsible(t *testing.T, test func(t *testing.T)) {
	folders := map[bool]string{}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		printed, _ := exec.Command(filepath.Join(folder, "ansible-playbook"), "--version").Output()
		if version := regexp.MustCompile(`core 2\.(\d+)`).FindSubmatch(printed); version != nil {
			minor, _ := strconv.Atoi(string(version[1]))
			folders[minor >= 19] = folder
		}
	}
	for isLater, name := range map[bool]string{false: "before 2.19", true: "from 2.19"} {
		t.Run(name, func(t *testing.T) {
			if folders[isLater] == "" {
				testenv.Missing(t, "ansible-core "+name)
			}
			first := t.TempDir()
			if err := os.Symlink(filepath.Join(folders[isLater], "ansible-playbook"), filepath.Join(first, "ansible-playbook")); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", first+":"+os.Getenv("PATH"))
			t.Setenv("LC_ALL", "C")
			t.Setenv("ANSIBLE_STDOUT_CALLBACK", "minimal")
			test(t)
		})
	}
}

func TestAnsible(t *testing.T) {
	t.Setenv("ANSIBLE_HOME", t.TempDir())
	withEachAnsible(t, func(t *testing.T) {
		for _, isRemote := range []bool{false, true} {
			checkPlaybook(serialBench(t, isRemote))
		}
		b := serialBench(t, false)
		const elsewhere = "[{hosts: localhost, gather_facts: false, tasks: [set_fact: {a: 1}]}, {hosts: web, tasks: []}]"
		if result := b.Run(t.Context(), b.request(executor.Ansible, elsewhere)); !strings.Contains(result.Failure, "hosts: all") {
			t.Errorf("got %+v", result)
		}
	})
}

func checkPlaybook(b bench) {
	file, lent := filepath.Join(b.TempDir(), "made"), b.file("elsewhere/near.txt", "near")
	lent.Place, lent.IsLent = file+".lent", true
	request := b.request(executor.Ansible, `
- hosts: all
  gather_facts: false
  roles: [greet]
  tasks:
    - copy: {dest: "{{ file }}", content: "{{ text }}{{ data.list[0] + 1 }}{{ data.list[1] }} {{ nothing is defined }} {{ ansible_user is defined }}"}
    - shell: echo "host={{ inventory_hostname }}" >"$TOSCA_OUTPUTS"; cat near.txt {{ file }}.lent
      delegate_to: localhost
      register: both
    - set_stats: {data: {read: "{{ both.stdout }}", texts: "{{ data.texts }}", version: "v{{ version }}"}}
`, executor.Input{Name: "file", Text: file}, executor.Input{Name: "text", Text: awkward}, executor.Input{Name: "version", Text: "1.10"},
		executor.Input{Name: "data", Text: `{"list": [41, "{{ x }}"], "texts": ["0644", "NO", ""]}`, Typed: true}, executor.Input{Name: "nothing", Typed: true})
	request.Files = append(request.Files, lent, b.folder("my scripts/roles", map[string]string{"greet/tasks/main.yml": "- set_stats: {data: {role: here}}"}))
	result := b.Run(b.Context(), request)
	made, _ := os.ReadFile(file)
	const stats = `{"role": "here", "read": "nearnear", "texts": ["0644", "NO", ""], "version": "v1.10"}`
	if result.Failure != "" || result.Outputs != "host=vm\n" || result.Stats != stats || string(made) != awkward+"42{{ x }} False True" {
		b.Errorf("got %+v, and the file %q", result, made)
	}
	if _, err := os.Stat(lent.Place); err == nil {
		b.Error("the lent file is left")
	}
}
