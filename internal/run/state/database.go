package state

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// bucketOf keeps Clouts and earlier runs apart, as a change to a key writes its neighbours again.
func bucketOf(key string) []byte {
	if strings.HasPrefix(key, cloutPrefix) || strings.HasPrefix(key, pastPrefix) {
		return []byte("clouts")
	}
	return []byte("state")
}

var (
	errLocked  = bolterrors.ErrTimeout
	errGarbled = errors.New("its pages are corrupt")
)

// guarded runs bbolt on a file that may be damaged, where it panics or reads past the file's end.
func guarded(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errGarbled
		}
	}()
	return use()
}

func (t *table) openDatabase(readOnly bool) error {
	// A run waits for a reader to go, or for a run that has just been killed.
	options := &bbolt.Options{ReadOnly: readOnly, Timeout: time.Second, PreLoadFreelist: true}
	if readOnly {
		options.Timeout = 100 * time.Millisecond
	}
	// If Open panics, the damaged file stays locked until the process ends.
	return guarded(func() (err error) {
		t.database, err = bbolt.Open(t.path(databaseName), 0o600, options)
		return err
	})
}

// readDatabase returns no entries if there is no database, or an empty one.
func (t *table) readDatabase(readOnly bool) (map[string][]byte, error) {
	if info, err := os.Stat(t.path(databaseName)); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, nil
	}
	if err := t.openDatabase(readOnly); err != nil {
		return nil, err
	}
	return t.readEntries()
}

func (t *table) readEntries() (map[string][]byte, error) {
	entries := map[string][]byte{}
	return entries, guarded(func() error {
		return t.database.View(func(tx *bbolt.Tx) error {
			return tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error {
				// A damaged length must not be believed, nor a loop of pages followed.
				room := tx.Size()
				return bucket.ForEach(func(key, value []byte) error {
					if room -= int64(1 + len(key) + len(value)); room < 0 {
						return errGarbled
					}
					entries[string(key)] = bytes.Clone(value)
					return nil
				})
			})
		})
	})
}

func (t *table) createDatabase() error {
	if err := os.MkdirAll(t.folder, 0o700); err != nil {
		return err
	}
	if err := t.openDatabase(false); err != nil {
		// Half a header would pass for damage.
		if info, statErr := os.Stat(t.path(databaseName)); !errors.Is(err, errLocked) && statErr == nil && info.Size() < 4*int64(os.Getpagesize()) {
			os.Remove(t.path(databaseName))
		}
		return err
	}
	entries, err := t.readEntries()
	if len(entries) > 0 {
		// Another run has come and gone since the folder was found empty.
		return errLocked
	}
	return err
}

func (t *table) writeDatabase(changes map[string][]byte) error {
	return guarded(func() error {
		return t.database.Update(func(tx *bbolt.Tx) error {
			// Within one transaction, bbolt is linear only on keys that come in order.
			for _, key := range slices.Sorted(maps.Keys(changes)) {
				bucket, err := tx.CreateBucketIfNotExists(bucketOf(key))
				if err == nil && changes[key] == nil {
					err = bucket.Delete([]byte(key))
				} else if err == nil {
					err = bucket.Put([]byte(key), changes[key])
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// wipeFreePages takes what has been replaced or deleted out of the file, where bbolt would leave it until it needs the room.
func (t *table) wipeFreePages() error {
	file, err := os.OpenFile(t.path(databaseName), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	zeros := make([]byte, t.database.Info().PageSize)
	return errors.Join(t.database.View(func(tx *bbolt.Tx) error {
		for id := 0; ; id++ {
			page, err := tx.Page(id)
			if page != nil && page.Type == "free" {
				_, err = file.WriteAt(zeros, int64(id)*int64(len(zeros)))
			}
			if page == nil || err != nil {
				return err
			}
		}
	}), file.Close())
}
