package executor

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/checksum"
)

// IsOutside reports whether a Place is absolute or in the user's home. Any other is in the work folder, and goes with it.
func IsOutside(place string) bool {
	return path.IsAbs(place) || place == "~" || strings.HasPrefix(place, "~/")
}

// quotePlace is quote, but lets the host's shell find the user's home.
func quotePlace(place string) string {
	if rest, ok := strings.CutPrefix(place, "~"); ok && IsOutside(place) {
		return "~/" + quote(strings.TrimPrefix(rest, "/"))
	}
	return quote(place)
}

// place adds the commands that copy a file to its Place, and take a lent one away again.
func (j *job) place(file File, members []File) {
	if file.Place == "" || path.Clean(file.Place) == file.Path {
		return
	}
	from, to := quote(file.Path), quotePlace(file.Place)
	if file.IsFolder {
		j.before = append(j.before, "mkdir -p -- "+to, "cp -Rf -- "+from+"/. "+to)
	} else {
		j.before = append(j.before, "mkdir -p -- "+quotePlace(path.Dir(file.Place)), "cp -f -- "+from+" "+to)
	}
	if file.IsLent {
		j.after = append(j.after, removals(file, members)...)
	}
}

// removals take away only what was copied, as the place may hold more.
func removals(file File, members []File) (commands []string) {
	if !file.IsFolder {
		to := quotePlace(file.Place)
		return []string{fmt.Sprintf("if [ -d %s ]; then rm -f -- %[1]s/%s; else rm -f -- %[1]s; fi", to, quote(path.Base(file.Path)))}
	}
	folders := map[string]bool{".": true}
	for _, member := range members {
		name := strings.TrimPrefix(member.Path, file.Path+"/")
		if !member.isEmptyFolder() {
			commands = append(commands, "rm -f -- "+quotePlace(path.Join(file.Place, name)))
		}
		for name = path.Dir(name); !folders[name]; name = path.Dir(name) {
			folders[name] = true
		}
	}
	var places []string
	for name := range folders {
		places = append(places, path.Join(file.Place, name))
	}
	slices.Sort(places)
	for _, place := range slices.Backward(places) {
		commands = append(commands, "rmdir -- "+quotePlace(place)+" 2>/dev/null || :")
	}
	return commands
}

// verify adds the commands that check files of the host's own.
func (j *job) verify(sums map[string]checksum.Sum) {
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		sum := sums[name]
		j.before = append(j.before, fmt.Sprintf(`found=$(%s <%s)`, quote(sum.Algorithm+"sum"), quote(name)),
			fmt.Sprintf(`[ "${found%%%% *}" = %s ] || { printf '%%s does not match its checksum\n' %s; exit 1; }`, quote(sum.Hex), quote(name)))
	}
}
