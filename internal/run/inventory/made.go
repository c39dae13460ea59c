package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

// ReadMade returns how the outputs of a module bind its machine, or nil if they do not. A file
// that lies in the module's folder is taken along, and another is relative to the inventory's.
func ReadMade(outputs *data.Map, moduleFolder, inventoryFolder string) (_ *Connection, err error) {
	text := func(name string) string {
		value, isText := outputs.Get(name).(string)
		if !isText && outputs.Get(name) != nil {
			err = fmt.Errorf("the output %q must be text", name)
		}
		return value
	}
	file := func(name string) (path, content string) {
		written := text(name)
		if strings.HasPrefix(written, "-----BEGIN") {
			return "", strings.TrimSpace(written) + "\n"
		}
		if inside := strings.TrimPrefix(written, moduleFolder+string(filepath.Separator)); filepath.IsLocal(inside) {
			if found, err := os.ReadFile(filepath.Join(moduleFolder, inside)); err == nil {
				return "", string(found)
			}
		}
		return (&reader{folder: inventoryFolder}).path(written), ""
	}
	c := &Connection{Local: outputs.Get("local") == true, Address: text("address")}
	switch destination := text("ssh"); {
	case destination != "" && c.Local:
		return nil, errors.New(`the module has both the outputs "ssh" and "local"`)
	case c.Local:
		c.Address = cmp.Or(c.Address, loopback)
		return c, err
	case destination == "":
		return nil, err
	case !c.readDestination(destination):
		return nil, errors.New(`the output "ssh" is not [USER@]HOST[:PORT]`)
	}
	c.Key, c.KeyText = file("key")
	c.KnownHosts, c.KnownHostsText = file("known_hosts")
	for line := range strings.Lines(strings.TrimSpace(text("host_key"))) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "AAAA") })
		if at < 1 {
			return nil, errors.New(`the output "host_key" is not a public key, such as "ssh-ed25519 AAAA..."`)
		}
		// The file serves this one connection, under whatever name.
		c.KnownHostsText += fmt.Sprintf("\n* %s %s\n", words[at-1], words[at])
	}
	return c, err
}
