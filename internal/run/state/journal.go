package state

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"slices"

	"github.com/partitura/partitura/internal/base/disk"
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
	if err := disk.WritePrivate(path, frame(entries), true); err != nil {
		return nil, err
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
