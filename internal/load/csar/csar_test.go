package csar

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/internal/load/private"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// zipped packs names and contents, in turn, with no checks.
func zipped(t testing.TB, pairs ...string) []byte {
	t.Helper()
	var files []File
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, File{Name: pair[0], Data: []byte(pair[1])})
	}
	var packed bytes.Buffer
	must(t, writeZip(&packed, files))
	return packed.Bytes()
}

// tarred writes headers alone, whatever sizes they claim.
func tarred(t testing.TB, headers ...tar.Header) []byte {
	t.Helper()
	var packed bytes.Buffer
	for _, header := range headers {
		must(t, tar.NewWriter(&packed).WriteHeader(&header))
	}
	return packed.Bytes()
}

func rawZip(t testing.TB, header zip.FileHeader) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	_, err := w.CreateRaw(&header)
	must(t, errors.Join(err, w.Close()))
	return packed.Bytes()
}

func contents(t *testing.T, a *Archive, name string) string {
	t.Helper()
	file, _, err := a.Open(name)
	must(t, err)
	data, err := io.ReadAll(file)
	must(t, err)
	return string(data)
}

func sampleFiles() []File {
	return []File{
		{Name: "run.sh", Data: []byte("true"), Executable: true},
		{Name: "Größe/app.yaml", Data: []byte("tosca_definitions_version: tosca_2_0")},
		{Name: "other 1.yaml"},
	}
}

func sampleMeta() Meta {
	return Meta{Entry: "Größe/app.yaml", Others: []string{"other 1.yaml"}}
}

func written(t testing.TB, format Format, files []File) []byte {
	t.Helper()
	var packed bytes.Buffer
	must(t, Write(&packed, format, files, sampleMeta()))
	return packed.Bytes()
}

func TestEntryFile(t *testing.T) {
	for want, src := range map[string][]byte{
		"a!/app.yml []":    zipped(t, "app.yml", "", "README", "", "sub/x.yaml", "", "._app.yml", ""),
		"a!/d/app.yaml []": zipped(t, MetaPath, "\uFEFF\r\nEntry-Definitions: ./d/app.yaml \r\n\r\nnot ours\r\n", `d\app.yaml`, ""),
		"a!/top/in/b.yaml []": zipped(t, "top/in/"+MetaPath, "Entry-Definitions: b.yaml", "top/in/a.yaml", "", "top/in/b.yaml", "",
			"top/.DS_Store", "", "__MACOSX/top/._b.yaml", ""),
		"a!/a.yaml [b c.yaml d.yaml]": zipped(t, "TOSCA.meta", "Entry-Definitions: a.yaml\nOther-Definitions: \"b c.yaml\"\n  d.yaml",
			"a.yaml", "", "b c.yaml", "", "d.yaml", ""),
		"a!/two.yaml []": zipped(t, "TOSCA.meta", "CSAR-Version: 2.0", "two.yaml", ""),
		"a!/tar.yaml []": tarred(t, tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: "./tar.yaml"}),
	} {
		a, err := Read("a", src)
		if err != nil {
			t.Errorf("%s: %v", want, err)
		} else if got := fmt.Sprint(a.Display(a.Entry), " ", a.Others); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefused(t *testing.T) {
	whole, gzipped := zipped(t, "app.yaml", "a: 1"), written(t, TarGzip, sampleFiles())
	damaged := slices.Clone(gzipped)
	damaged[len(damaged)-6]++
	for _, c := range []struct {
		want string
		src  []byte
	}{
		{"a: the file is not a zip", []byte("text")},
		{"zip archive is truncated", whole[:len(whole)/2]},
		{"tar.gz archive is truncated", gzipped[:len(gzipped)/2]},
		{"invalid checksum", damaged},
		{"tar archive is truncated", tarred(t, tar.Header{Name: "a.yaml", Size: 10})},
		{"no YAML file at its root", zipped(t)},
		{"several YAML files at its root (a.yaml, b.yml)", zipped(t, "a.yaml", "", "b.yml", "")},
		{`"../up.yaml" would be outside`, zipped(t, "../up.yaml", "")},
		{"would be outside", zipped(t, `a\..\..\up.yaml`, "")},
		{"would be outside", zipped(t, `C:\up.yaml`, "")},
		{"would be outside", tarred(t, tar.Header{Name: "/up.yaml"})},
		{`two entries named "a.yaml"`, zipped(t, "a.yaml", "", "./a.yaml", "")},
		{"may have only one", zipped(t, MetaPath, "", "TOSCA.meta", "")},
		{`TOSCA.meta:2:1: a line of TOSCA.meta must have the form`, zipped(t, MetaPath, "A: b\nc, d")},
		{"TOSCA.meta:1:1: TOSCA.meta has no Entry-Definitions", zipped(t, MetaPath, "Entry-Definition: a.yaml", "a.yaml", "")},
		{"has Entry-Definitions twice", zipped(t, MetaPath, "Entry-Definitions: a\nEntry-Definitions: b")},
		{`TOSCA.meta:1:20: Entry-Definitions names "b.yaml", which is not in`, zipped(t, MetaPath, "Entry-Definitions: b.yaml", "a.yaml", "")},
		{"which is outside the archive", zipped(t, MetaPath, "Entry-Definitions: ../a.yaml")},
		{`Other-Definitions names "b"`, zipped(t, MetaPath, "Entry-Definitions: a\nOther-Definitions: b", "a", "")},
		{"never closed", zipped(t, MetaPath, "Entry-Definitions: a\nOther-Definitions: \"a", "a", "")},
		{"encrypted", rawZip(t, zip.FileHeader{Name: "a.yaml", Flags: 1})},
		{"the limit is 1 GiB", rawZip(t, zip.FileHeader{Name: "a.yaml", UncompressedSize64: 1 << 63})},
		{"the limit is 1 GiB", tarred(t, tar.Header{Name: "a.yaml", Size: MaxSize + 1})},
		{"the limit is 100000", bytes.Repeat(tarred(t, tar.Header{Name: "d/", Typeflag: tar.TypeDir}), MaxEntries+1)},
	} {
		if _, err := Read("a", c.src); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestLinks(t *testing.T) {
	a, err := Read("a", tarred(t,
		tar.Header{Name: "a.yaml"},
		tar.Header{Name: "hard", Typeflag: tar.TypeLink, Linkname: "./a.yaml"},
		tar.Header{Name: "out", Typeflag: tar.TypeLink, Linkname: "../secret"},
		tar.Header{Name: "soft", Typeflag: tar.TypeSymlink, Linkname: "../secret"},
	))
	must(t, err)
	for name, want := range map[string]error{"hard": nil, "out": ErrLink, "soft": ErrLink, "absent": fs.ErrNotExist} {
		if _, _, err := a.Open(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestWriteRoundTripsInAnyOrder(t *testing.T) {
	for name, format := range map[string]Format{"a.CSAR": Zip, "a.tar": Tar, "a.tar.gz": TarGzip, "a.tgz": TarGzip} {
		files := sampleFiles()
		packed := written(t, FormatOf(name), files)
		slices.Reverse(files)
		if Detect(packed) != format || !bytes.Equal(packed, written(t, format, files)) {
			t.Errorf("%s: wrong format, or the order of files shows", name)
		}
		a, err := Read(name, packed)
		must(t, err)
		want := "CSAR-Version: 2.0\nCreated-By: Partitura\nEntry-Definitions: Größe/app.yaml\nOther-Definitions: \"other 1.yaml\"\n"
		if got := contents(t, a, MetaPath); got != want || contents(t, a, "run.sh") != "true" || a.Others[0] != "other 1.yaml" {
			t.Errorf("%s: got %q and %v", name, got, a.Meta)
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	for want, files := range map[string][]File{
		"cannot be the name": {{Name: "../a"}},
		"two files":          {{Name: "a"}, {Name: "a"}},
		"is not among":       {{Name: "b"}},
	} {
		if err := Write(io.Discard, Zip, files, Meta{Entry: "a"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFolder(t *testing.T) {
	folder := fstest.MapFS{
		"app.yaml":    {Data: []byte("tosca_definitions_version: x\ntopology_template: {}")},
		"types.yaml":  {Data: []byte("tosca_definitions_version: x")},
		"inputs.yaml": {}, "old.csar": {}, ".git/HEAD": {}, "s/.DS_Store": {}, "s/run.sh": {Mode: 0o700},
	}
	if meta, err := DescribeFolder("d", folder); err != nil || meta.Entry != "app.yaml" {
		t.Errorf("got %v, %v", meta, err)
	}
	files, _, err := Collect("d", folder, Selection{Skip: func(info fs.FileInfo) (bool, private.Reason) { return info.Name() == "old.csar", "" }})
	must(t, err)
	var got string
	for _, f := range files {
		got += fmt.Sprintf("%s %o, ", f.Name, f.mode())
	}
	if want := "app.yaml 644, inputs.yaml 644, s/run.sh 755, types.yaml 644, "; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, format := range []Format{Zip, Tar, TarGzip} {
		f.Add(written(f, format, sampleFiles()))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		a, err := Read("a", src)
		if err != nil {
			return
		}
		if !slices.Contains(a.Names(), a.Entry) || slices.ContainsFunc(a.Names(), func(name string) bool { return strings.HasPrefix(name, "../") }) {
			t.Fatalf("entry %q of %q", a.Entry, a.Names())
		}
	})
}

func FuzzMeta(f *testing.F) {
	f.Add(sampleMeta().text(nil))
	f.Add([]byte("Entry-Definitions:\n a.yaml\n\nName: x\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		meta, err := DescribeFolder("d", fstest.MapFS{MetaPath: {Data: src}, "a.yaml": {}})
		if err == nil && meta.Entry != "a.yaml" && meta.Entry != MetaPath {
			t.Fatalf("entry %q", meta.Entry)
		}
	})
}
