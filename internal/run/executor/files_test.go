package executor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/partitura/partitura/internal/run/executor"
)

// A Clout must not be able to guess at a small file, such as a password's, by its digest.
func TestOnlyLargeFilesAreSoughtOutsideTheFolder(t *testing.T) {
	top := t.TempDir()
	files := executor.Files{Folder: filepath.Join(top, "definitions")}
	for size, want := range map[int]bool{1 << 20: false, 1<<20 + 1: true} {
		content := make([]byte, size)
		if err := os.WriteFile(filepath.Join(top, "beside"), content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := files.Content(executor.FileAt("../beside", executor.Digest(content))); (err == nil) != want {
			t.Errorf("with %d bytes, the error is %v", size, err)
		}
	}
}
