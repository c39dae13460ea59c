package kubernetes_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/partitura/partitura/internal/dev/testenv"
)

func eachScenario(t *testing.T, test func(p *project)) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if err != nil || len(files) == 0 {
		t.Fatal("there are no scenarios", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) { test(newProject(t, name)) })
	}
}

// A scenario's want.yaml lists all its resources, each with what matters in it.
// The files under want/ are those under out/output, and "warnings" has a part of each warning.
func TestScenarios(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(p *project) {
		messages := p.generate()
		warnings := slices.Collect(strings.Lines(p.read("warnings")))
		for _, warning := range warnings {
			p.has(messages, strings.TrimSpace(warning))
		}
		if strings.Count(messages, "warning[") != len(warnings) {
			p.Errorf("want %d warnings:\n%s", len(warnings), messages)
		}
		var want map[string]any
		p.check(yaml.Unmarshal([]byte(p.read("want.yaml")), &want))
		got := p.resources()
		p.equal("the list of resources", fmt.Sprint(slices.Sorted(maps.Keys(got))), fmt.Sprint(slices.Sorted(maps.Keys(want))))
		for key := range want {
			for _, difference := range differences(key, got[key], want[key]) {
				p.Error(difference)
			}
		}
		for _, name := range p.filesUnder("want") {
			p.equal(name, p.read("out/output/"+strings.TrimPrefix(name, "want/")), p.read(name))
		}
	})
}

func TestShellScriptsPassShellcheck(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "shellcheck")
	for name, want := range map[string]int{"lamp": 2, "java": 3, "running": 3, "balancer": 5} {
		p := newProject(t, name)
		p.generate()
		scripts := slices.DeleteFunc(p.filesUnder("out"), func(name string) bool { return !strings.HasSuffix(name, ".sh") })
		p.equal("the number of scripts", fmt.Sprint(len(scripts)), fmt.Sprint(want))
		p.run("clout", append([]string{"exec", "tosca.kubernetes", "app.clout", "-o", "exported", "-a", "export=true"}, strings.Fields(p.read("args"))...)...)
		p.run("shellcheck", append(scripts, "exported/output/scripts/deploy.sh", "exported/output/scripts/push-images.sh")...)
	}
}

func TestLargeFilesComeFromTheTemplatesFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, "java")
	jar := strings.Repeat("\xff jar", 1<<18)
	p.write("shop.jar", jar)
	p.compile()

	p.write("elsewhere/shop.jar", jar+"changed")
	p.has(p.refused("--files", "elsewhere"), "shop.jar has changed since the Clout was compiled")
	p.check(os.Remove(p.path("elsewhere/shop.jar")))
	p.has(p.refused("--files", "elsewhere"), `the file "shop.jar" is not in the Clout`)
	p.generate()
	if p.read("out/output/docker/shop/shop/shop.jar") != jar {
		t.Error("the jar did not arrive")
	}
}

func TestResourcesAreForTheOwnersEyesOnly(t *testing.T) {
	t.Parallel()
	p := newProject(t, "lamp")
	p.generate()
	info, err := os.Stat(p.path("out/output/kubernetes-resources/complete.yml"))
	p.check(err)
	p.equal("the mode", info.Mode().String(), "-rw-------")
}
