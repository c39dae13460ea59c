package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/internal/load/csar"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type tree map[string]string

// enter writes the files to a new working folder. Contents that start with "->" make a link.
func (files tree) enter(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(root)
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if to, isLink := strings.CutPrefix(text, "->"); isLink {
			must(t, os.Symlink(to, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
	return root
}

func (files tree) packed(t testing.TB, meta csar.Meta) string {
	t.Helper()
	var list []csar.File
	for name, text := range files {
		list = append(list, csar.File{Name: name, Data: []byte(text)})
	}
	var out strings.Builder
	must(t, csar.Write(&out, csar.Zip, list, meta))
	return out.String()
}

// template is a loader with its entry file.
type template struct {
	*Loader
	entry *File
	t     *testing.T
}

func begin(t *testing.T, entry string, options Options) template {
	t.Helper()
	l := NewLoader(options)
	f, err := l.Entry(t.Context(), entry)
	must(t, err)
	return template{l, f, t}
}

// follow imports each reference from the one before it. "a @ b" is a in the repository b.
func (s template) follow(chain string) (f *File, err error) {
	f = s.entry
	for step := range strings.SplitSeq(chain, " > ") {
		ref, repository, _ := strings.Cut(step, " @ ")
		if f, err = s.Import(s.t.Context(), f, repository, ref); err != nil {
			break
		}
	}
	return f, err
}

// expect checks "NAME = DATA" for each chain of imports, or "error: " and a part of the error.
func (s template) expect(cases map[string]string) {
	s.t.Helper()
	for chain, want := range cases {
		f, err := s.follow(chain)
		cause, wantError := strings.CutPrefix(want, "error: ")
		switch {
		case err != nil && (!wantError || !strings.Contains(err.Error(), cause)):
			s.t.Errorf("%s: got %v, want %s", chain, err, want)
		case err == nil && f.Name+" = "+string(f.Data) != want:
			s.t.Errorf("%s: got %s = %s, want %s", chain, f.Name, f.Data, want)
		}
	}
}

// expectAttached checks "NAME = DATA", or the name alone for a file that is not read.
func (s template) expectAttached(from *File, cases map[string]string) {
	s.t.Helper()
	for ref, want := range cases {
		a, ok, err := s.Attach(from, "", ref)
		got := a.Name
		if ok {
			got += " = " + string(a.Data)
		}
		if err != nil || got != want {
			s.t.Errorf("%s: got %s (%v), want %s", ref, got, err, want)
		}
	}
}

func TestLocalImports(t *testing.T) {
	root := tree{
		"app/main.yaml": "main", "app/types.yaml": "types", "app/sub/a b.yaml": "ab", "common/c.yaml": "c",
		"lib/types.yaml": "lib types", "lib/only.yaml": "only", "far/x.yaml": "x", "far/y.yaml": "y",
		"app/lib.csar": tree{"d/p.yaml": "p", "q.yaml": "q"}.packed(t, csar.Meta{Entry: "d/p.yaml"}),
	}.enter(t)
	far := "@" + hashOf([]byte(root + "/far"))[:8] + "/"
	// Names are the same from any working folder.
	for working, up := range map[string]string{".": "", "app/sub": "../../", "lib": root + "/"} {
		t.Chdir(filepath.Join(root, working))
		begin(t, up+"app/main.yaml", Options{Paths: []string{up + "lib"}}).expect(map[string]string{
			"sub/a b.yaml > ../types.yaml":   "types.yaml = types",
			"sub/a b.yaml > /types.yaml":     "types.yaml = types",
			"sub/a b.yaml > types.yaml":      "types.yaml = types",
			"file:sub/a%20b.yaml":            "sub/a b.yaml = ab",
			"a b.yaml @ file:sub/":           "sub/a b.yaml = ab",
			"/c.yaml @ ../common":            "../common/c.yaml = c",
			"only.yaml > types.yaml":         "@path1/types.yaml = lib types",
			"../lib/only.yaml":               "@path1/only.yaml = only",
			root + "/app/types.yaml":         "types.yaml = types",
			root + "/far/x.yaml > y.yaml":    far + "y.yaml = y",
			"file://" + root + "/far/x.yaml": far + "x.yaml = x",
			"lib.csar > ../q.yaml":           "lib.csar!/q.yaml = q",
			"typs.yaml":                      `error: did you mean "types.yaml"?`,
			"sub":                            "error: it is a folder",
			"git://example.invalid/a":        "error: git URLs are not supported",
			"file://types.yaml":              "error: names the host",
			" ":                              "error: name is empty",
		})
	}
}

func TestOneFileForOneLocation(t *testing.T) {
	tree{"app/main.yaml": "", "app/sub/a.yaml": ""}.enter(t)
	s := begin(t, "app/main.yaml", Options{})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if f, err := s.follow("./sub//a.yaml > ../../app/main.yaml"); f != s.entry {
				t.Errorf("got %v, %v", f, err)
			}
		})
	}
	group.Wait()
	if _, err := s.follow("absent.yaml"); !errors.Is(err, fs.ErrNotExist) || s.entry.Display != "app/main.yaml" {
		t.Errorf("got %v and %s", err, s.entry.Display)
	}
}

func TestArchiveAndItsFolderAgree(t *testing.T) {
	files := tree{
		csar.MetaPath:   "Entry-Definitions: defs/app.yaml\nOther-Definitions: other.yaml",
		"defs/app.yaml": "app", "defs/t.yaml": "t", "other.yaml": "other", "scripts/run.sh": "run",
	}
	disk := tree{"app.bin": files.packed(t, csar.Meta{}), "secret": "secret"}
	for name, text := range files {
		disk["app/"+name] = text
	}
	disk.enter(t)
	for _, entry := range []string{"app.bin", "-", "app", "app/defs/app.yaml"} {
		s := begin(t, entry, Options{Stdin: strings.NewReader(disk["app.bin"])})
		if got := fmt.Sprint(s.entry.Name, s.entry.meta.Others); got != "app.yaml[other.yaml]" {
			t.Errorf("%s: got %s", entry, got)
		}
		s.expect(map[string]string{"/other.yaml > defs/t.yaml": "t.yaml = t", "../other.yaml": "../other.yaml = other", "defs/t.yaml": "t.yaml = t"})
		s.expectAttached(s.entry, map[string]string{
			"../scripts/run.sh": "../scripts/run.sh = run",
			"scripts/run.sh":    "../scripts/run.sh = run",
			"../../secret":      "../../secret",
		})
	}
}

func TestArchiveCannotReachLocalFiles(t *testing.T) {
	inner := tree{"a.yaml": ""}.packed(t, csar.Meta{Entry: "a.yaml"})
	root := tree{"a.csar": tree{"a.yaml": "", "in.zip": inner}.packed(t, csar.Meta{Entry: "a.yaml"}), "secret.yaml": "secret"}.enter(t)
	s := begin(t, "a.csar", Options{Paths: []string{"."}})
	s.expect(map[string]string{
		"secret.yaml":                     "error: looked for a.csar!/secret.yaml)",
		"../secret.yaml":                  "error: outside the archive",
		"/../secret.yaml":                 "error: outside the archive",
		root + "/secret.yaml":             "error: cannot find",
		"file://" + root + "/secret.yaml": "error: cannot import the local file",
		"secret.yaml @ file://" + root:    "error: cannot import the local file",
		"in.zip":                          "error: an archive inside an archive",
	})
	s.expectAttached(s.entry, map[string]string{"secret.yaml": "secret.yaml"})
}

func TestAttach(t *testing.T) {
	root := tree{
		"app/main.yaml": "", "app/s/run.sh": "run", "app/in": "->s/run.sh", "app/out": "->../secret", "app/up": "->..",
		"app/big": strings.Repeat("x", MaxEmbedded+1), "app/limit": strings.Repeat("x", MaxEmbedded),
		"secret": "secret", "common/c.yaml": "", "common/c.sh": "c", "lib/l.sh": "l",
	}.enter(t)
	s := begin(t, "app/main.yaml", Options{Paths: []string{"lib"}})
	cases := map[string]string{"./s/run.sh": "s/run.sh = run", "file:s/run.sh": "s/run.sh = run", "in": "in = run", "../lib/l.sh": "@path1/l.sh = l"}
	for _, named := range []string{"out", "up/secret", "../secret", "../common/c.sh", "up", "s/run.sh/x", "absent", "a\x00b", root + "/app/s/run.sh", "https://example.invalid/a.sh"} {
		cases[named] = named
	}
	cases["s"] = `s = {"run.sh":"sha256:acba25512100f80b56fc3ccd14c65be55d94800cda77585c5f41a887e398f9be"}`
	s.expectAttached(s.entry, cases)
	common, err := s.follow("../common/c.yaml")
	must(t, err)
	s.expectAttached(common, map[string]string{"c.sh": "../common/c.sh = c"})

	for ref, allowed := range map[string]bool{"s/run.sh": true, "l.sh": true, "../secret": false, "out": false, root + "/secret": false} {
		if _, err := s.Script(t.Context(), s.entry, ref); (err == nil) != allowed {
			t.Errorf("the script %s: got %v", ref, err)
		}
	}

	for name, embedded := range map[string]bool{"big": false, "limit": true} {
		data, err := os.ReadFile(filepath.Join("app", filepath.Clean(name)))
		must(t, err)
		a, ok, _ := s.Attach(s.entry, "", name)
		if !ok || a.Embedded != embedded || bytes.Equal(a.Data, data) != embedded || a.Digest != "sha256:"+hashOf(data) {
			t.Errorf("%s: got %v, %s", name, a.Embedded, a.Digest)
		}
	}
}

func TestFS(t *testing.T) {
	files := fstest.MapFS{
		"app/main.yaml": {}, "app/run.sh": {Data: []byte("run")}, "lib/l.yaml": {Data: []byte("l")},
		"app/link": {Mode: fs.ModeSymlink, Data: []byte("../lib/l.yaml")},
	}
	s := begin(t, "app", Options{FS: files, Paths: []string{"lib"}})
	s.expect(map[string]string{"l.yaml": "@path1/l.yaml = l", "../../lib/l.yaml": "error: cannot find"})
	s.expectAttached(s.entry, map[string]string{"run.sh": "run.sh = run", "link": "link"})
}

func TestMapping(t *testing.T) {
	tree{"app/main.yaml": "", "copy/main.yaml": "p", "copy/sub/t.yaml": "t", "up.yaml": "up", "mirror/a b.yaml": "ab", "special/s.yaml": "s"}.enter(t)
	t.Setenv("PARTITURA_CACHE", t.TempDir())
	begin(t, "app/main.yaml", Options{Offline: true, URLMap: map[string]string{
		"https://one.invalid/v1/profile.yaml": "copy/main.yaml",
		"https://two.invalid/lib":             "mirror",
		"https://two.invalid/lib/special/":    "special/",
	}}).expect(map[string]string{
		"https://one.invalid/v1/profile.yaml > sub/t.yaml":     "https://one.invalid/v1/sub/t.yaml = t",
		"https://one.invalid/v1/profile.yaml > ../up.yaml":     "https://one.invalid/up.yaml = up",
		"a%20b.yaml @ https://TWO.invalid/lib":                 "https://two.invalid/lib/a%20b.yaml = ab",
		"https://two.invalid/lib/a b.yaml > special/s.yaml":    "https://two.invalid/lib/special/s.yaml = s",
		"https://two.invalid/library/a.yaml":                   "error: --offline forbids",
		"https://two.invalid/lib/../up.yaml":                   "error: --offline forbids",
		"https://two.invalid/lib/%2e%2e/up.yaml":               "error: --offline forbids",
		"https://two.invalid/lib/special/..%2f..%2fup.yaml":    "error: --offline forbids",
		"https://one.invalid/v1/profile.yaml > sub/absent.yml": "error: cannot find",
	})
}

func TestProfile(t *testing.T) {
	declare := func(name string) string { return "tosca_definitions_version: tosca_2_0\nprofile: " + name }
	tree{
		"app.csar":             tree{"a.yaml": "", "p/own.yaml": declare("own")}.packed(t, csar.Meta{Entry: "a.yaml"}),
		"lib/k8s/profile.yaml": declare("k8s:1.30"), "lib/k8s/nodes.yaml": declare("k8s:1.30"), "lib/broken.yaml": "profile: [",
		"lib/a.yaml": declare("twice"), "lib/b.yaml": declare("twice"),
		"lib/z.csar": tree{"z.yaml": declare("packed")}.packed(t, csar.Meta{Entry: "z.yaml"}),
	}.enter(t)
	s := begin(t, "app.csar", Options{Paths: []string{"absent", "lib"}})
	for name, want := range map[string]string{
		"own": "p/own.yaml", "k8s:1.30": "@path2/k8s/profile.yaml", "packed": "@path2/z.csar!/z.yaml",
		"twice":    `both lib/a.yaml and lib/b.yaml declare the profile "twice"`,
		"k8s:1.31": `no file declares the profile "k8s:1.31"; did you mean "k8s:1.30"?`,
	} {
		f, err := s.Profile(t.Context(), s.entry, name)
		if err == nil && f.Name != want || err != nil && err.Error() != want || errors.Is(err, fs.ErrNotExist) != (name == "k8s:1.31") {
			t.Errorf("%s: got %v, %v", name, f, err)
		}
	}
}

func TestEntryProblems(t *testing.T) {
	tree{"app.yaml": "", "text.zip": "text", "empty/README": "", "big.yaml": ""}.enter(t)
	must(t, os.Truncate("big.yaml", 65<<20))
	for entry, want := range map[string]string{
		"ap.yaml":  `cannot find the file "ap.yaml"; did you mean "app.yaml"?`,
		"text.zip": "text.zip: the file is not a zip, tar or tar.gz archive",
		"empty":    "empty: cannot tell the entry file: the folder has no YAML file at its root, and no TOSCA.meta that names one",
		"big.yaml": "cannot read big.yaml: it is too large: the limit is 64 MiB",
		"-":        "there is no standard input to read",
	} {
		if _, err := NewLoader(Options{}).Entry(t.Context(), entry); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}

func FuzzArchivedReferences(f *testing.F) {
	for _, ref := range []string{"../secret", "/secret", "file:secret", "file:///secret", "a/../../secret", `..\secret`} {
		f.Add(ref, "")
		f.Add("secret", ref)
	}
	f.Setenv("PARTITURA_CACHE", f.TempDir())
	files := fstest.MapFS{"secret": {Data: []byte("secret")}, "a.csar": {Data: []byte(tree{"a.yaml": ""}.packed(f, csar.Meta{Entry: "a.yaml"}))}}
	f.Fuzz(func(t *testing.T, ref, repository string) {
		s := begin(t, "a.csar", Options{FS: files, Offline: true, Paths: []string{"."}})
		imported, err := s.Import(t.Context(), s.entry, repository, ref)
		attached, _, _ := s.Attach(s.entry, "", ref)
		if err == nil && string(imported.Data) == "secret" || string(attached.Data) == "secret" {
			t.Fatal("an archived file reached a local one")
		}
	})
}
