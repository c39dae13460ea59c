package private_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/internal/load/private"
)

func TestEntries(t *testing.T) {
	files := fstest.MapFS{}
	for name := range strings.FieldsSeq(`
		whole/state.db whole/journal whole/notes.txt  half/state.db half/modules/vm/laid.json half/modules/vm/module/main.tf
		linked/temporal.json linked/.lock  conf/temporal.json conf/app.ini  log/journal/today  terraform.tfstate.d/prod/x  .env/bin/python`) {
		files[name] = &fstest.MapFile{}
	}
	for name, want := range map[string]private.Reason{
		"whole/": private.State, "whole/state.db": private.State, "whole/notes.txt": "",
		"half/": private.State, "half/modules/vm/": private.State, "linked/": private.State,
		"conf/": "", "conf/temporal.json": "", "log/": "", "log/journal/": "", ".env/": "",
		"terraform.tfstate.d/": private.State, "terraform.tfstate.1700000000.backup": private.State,
		"App.CLOUT": private.Clout, "a/.env.local": private.Environment, ".env.example": "",
		"id_rsa": private.Key, "id_rsa.pub": "", ".config/partitura/key": private.Key,
	} {
		bare, isFolder := strings.CutSuffix(name, "/")
		if got := private.In(files, bare, isFolder); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestKeysAreKnownByTheirContent(t *testing.T) {
	const key, public = "-----BEGIN EC PRIVATE KEY-----\r\n", "-----BEGIN PGP PUBLIC KEY BLOCK-----\n"
	for _, c := range []struct {
		name, content string
		want          private.Reason
	}{
		{"deploy", key, private.Key}, {"bare.key", "s3cret", private.Key}, {"signing.key", public, ""}, {"setup.sh", key, ""}, {".env", "", private.Environment},
	} {
		if got := private.OfFile(c.name, []byte(c.content)); got != c.want {
			t.Errorf("%s is %q, want %q", c.name, got, c.want)
		}
	}
}
