package state

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A journal is a frame with all entries, then a frame for each commit. A frame
// is the length of its body, that length's CRC-32, the body's CRC-32, and the
// body: keys and values in turn, each after its length. An empty value deletes.
const frameHeader = 12

var errJournal = errors.New("the journal does not match its checksums")

func frame(changes map[string][]byte) []byte {
	framed := make([]byte, frameHeader)
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		framed = append(binary.AppendUvarint(framed, uint64(len(key))), key...)
		framed = append(binary.AppendUvarint(framed, uint64(len(changes[key]))), changes[key]...)
	}
	binary.BigEndian.PutUint32(framed, uint32(len(framed)-frameHeader))
	binary.BigEndian.PutUint32(framed[4:], crc32.ChecksumIEEE(framed[:4]))
	binary.BigEndian.PutUint32(framed[8:], crc32.ChecksumIEEE(framed[frameHeader:]))
	return framed
}

// startJournal replaces the journal in one step, and opens it for further frames.
func startJournal(path string, entries map[string][]byte) (*os.File, error) {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	if _, err = file.Write(frame(entries)); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return nil, err
	}
	// This makes the names of new files last. Windows cannot sync a folder, and need not.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

func readJournal(path string) (map[string][]byte, error) {
	journal, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return readFrames(journal)
}

// readFrames ignores a last frame that is cut short: it is being written, or its writer was stopped.
func readFrames(rest []byte) (map[string][]byte, error) {
	entries := map[string][]byte{}
	for len(rest) >= frameHeader {
		length := uint64(binary.BigEndian.Uint32(rest))
		if crc32.ChecksumIEEE(rest[:4]) != binary.BigEndian.Uint32(rest[4:]) {
			return entries, errJournal
		}
		if length > uint64(len(rest)-frameHeader) {
			break
		}
		body := rest[frameHeader : frameHeader+length]
		if crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(rest[8:]) {
			return entries, errJournal
		}
		for rest = rest[frameHeader+length:]; len(body) > 0; {
			var key, value []byte
			key, body = cutField(body)
			value, body = cutField(body)
			if entries[string(key)] = value; len(value) == 0 {
				delete(entries, string(key))
			}
		}
	}
	return entries, nil
}

func cutField(body []byte) (field, rest []byte) {
	length, size := binary.Uvarint(body)
	if size <= 0 || length > uint64(len(body)-size) {
		return nil, nil
	}
	return body[size : size+int(length)], body[size+int(length):]
}
