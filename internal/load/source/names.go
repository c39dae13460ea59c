package source

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strconv"
)

// An anchor names files by their way from a folder, after a prefix that
// stands for the folder. No name then says where that folder is.
type anchor struct {
	prefix string
	folder location
}

func (a anchor) name(at location) string {
	if a.folder.store != at.store {
		return at.String()
	}
	way := a.folder.pathTo(at)
	if parseURL(a.prefix).Host != "" && !a.isInArchive() {
		return resolveURL(a.prefix, "./"+way)
	}
	return a.prefix + way
}

func (a anchor) isInArchive() bool {
	_, ok := a.folder.store.(archiveStore)
	return ok
}

// anchorOf chooses how a file is named. It goes by where the file is, and by
// the route to it only as a last resort, so that the name does not depend on
// which of several imports reached the file first.
func (l *Loader) anchorOf(at location, route anchor) anchor {
	if l.root.store != nil && l.root.holds(at) {
		return l.home
	}
	for _, m := range l.mappings {
		if a, ok := m.anchorOf(at); ok {
			return a
		}
	}
	if at.isRemote() {
		return anchor{}
	}
	for i, folder := range l.paths {
		if folder.holds(at) {
			return pathAnchor(i, folder)
		}
	}
	return route
}

func pathAnchor(index int, folder location) anchor {
	return anchor{"@path" + strconv.Itoa(index+1) + "/", folder}
}

// outsideAnchor is for a file that was given by an absolute path, or mapped
// from what is no URL. The hash of the written folder keeps two such apart.
func outsideAnchor(written string, at location) anchor {
	hash := sha256.Sum256([]byte(path.Dir(written)))
	return anchor{fmt.Sprintf("@%x/", hash[:4]), at.folder()}
}
