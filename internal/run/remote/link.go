package remote

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
)

const (
	linkName   = "temporal.json"
	linkFormat = 1
	maxName    = 100
)

// Link says where a deployment's state is. It is all that the folder of --state holds.
type Link struct {
	Format     int    `json:"format"`
	Deployment string `json:"deployment"`
	// Address and Namespace serve where Temporal's settings name none.
	Address   string `json:"address"`
	Namespace string `json:"namespace"`
	// Started says that the server has accepted a run, and so must know the deployment.
	Started bool `json:"started"`
}

func isNamePart(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '-' || r == '_'
}

// IsName reports whether a deployment may have a name.
func IsName(name string) bool {
	return name != "" && len(name) <= maxName && !strings.ContainsFunc(name, func(r rune) bool { return !isNamePart(r) })
}

// NewName returns a name that recalls a folder, and that no other deployment has.
func NewName(folder string) string {
	base := strings.Map(func(r rune) rune {
		if isNamePart(r) {
			return r
		}
		return '_'
	}, filepath.Base(folder))
	return base[:min(len(base), maxName/2)] + "-" + strings.ToLower(rand.Text()[:12])
}

// IsLinked reports whether a folder stands for a deployment on Temporal.
func IsLinked(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, linkName))
	return folder != "" && err == nil
}

func problem(code, folder, format string, arguments ...any) error {
	return diag.Problems{{Code: code, Message: fmt.Sprintf(format, arguments...), Range: diag.Range{File: filepath.Join(folder, linkName)}}}
}

// ReadLink returns the link of a folder that IsLinked.
func ReadLink(folder string) (link Link, err error) {
	text, err := os.ReadFile(filepath.Join(folder, linkName))
	if err != nil {
		return link, problem(diag.CodeUnreadable, folder, "cannot read the state: %v", err)
	}
	switch err := json.Unmarshal(text, &link); {
	case link.Format > linkFormat:
		return link, problem(diag.CodeNewerFormat, folder, "the state has format %d, and this release reads up to %d", link.Format, linkFormat)
	case err != nil || !IsName(link.Deployment):
		return link, problem(diag.CodeDamagedState, folder, "the state is damaged: it names no deployment")
	}
	return link, nil
}

// Write stores the link in one step. One that has not Started never replaces
// the link to another deployment, so that two first runs cannot share a folder.
func (l Link) Write(folder string) error {
	l.Format = linkFormat
	text, err := json.MarshalIndent(l, "", "  ")
	if err == nil {
		err = disk.WritePrivate(filepath.Join(folder, linkName), append(text, '\n'), l.Started)
	}
	if errors.Is(err, fs.ErrExist) {
		if other, err := ReadLink(folder); err != nil || other.Deployment == l.Deployment {
			return err
		}
		return problem(diag.CodeStateConflict, folder, "another run is using this state")
	} else if err != nil {
		return problem(diag.CodeUnwritable, folder, "cannot write the state: %v", err)
	}
	return nil
}
