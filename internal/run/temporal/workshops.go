package temporal

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/partitura/partitura/internal/run/executor"
)

// workshopLife is how long a workshop waits for its run's next operation.
const workshopLife = time.Minute

// workshop has a run's files and connections on a worker.
type workshop struct {
	// users and idle belong to the workshops' mutex.
	users int
	idle  *time.Timer

	mutex    sync.Mutex
	brief    brief
	files    executor.Files
	executor *executor.Executor
	// fetched has the digest of each large file, by its path.
	fetched map[string]string
}

type workshops struct {
	mutex sync.Mutex
	open  map[runName]*workshop
}

func (ws *workshops) run(ctx context.Context, w *worker, t task, request executor.Request) (executor.Result, error) {
	shop := ws.enter(t.runName)
	defer ws.leave(t.runName, shop)
	if err := shop.stock(ctx, w, t, request.Files); err != nil {
		return executor.Result{}, err
	}
	return shop.executor.Run(ctx, request), nil
}

func (ws *workshops) enter(name runName) *workshop {
	ws.mutex.Lock()
	defer ws.mutex.Unlock()
	if ws.open == nil {
		ws.open = map[runName]*workshop{}
	}
	if ws.open[name] == nil {
		ws.open[name] = &workshop{fetched: map[string]string{}}
	}
	ws.open[name].users++
	return ws.open[name]
}

func (ws *workshops) leave(name runName, shop *workshop) {
	ws.mutex.Lock()
	defer ws.mutex.Unlock()
	if shop.users--; shop.idle != nil {
		shop.idle.Stop()
	}
	shop.idle = time.AfterFunc(workshopLife, func() {
		ws.mutex.Lock()
		defer ws.mutex.Unlock()
		if ws.open[name] == shop && shop.users == 0 {
			delete(ws.open, name)
			shop.close()
		}
	})
}

func (ws *workshops) close() {
	ws.mutex.Lock()
	defer ws.mutex.Unlock()
	for _, shop := range ws.open {
		shop.close()
	}
	clear(ws.open)
}

// stock fetches what is missing of files.
func (shop *workshop) stock(ctx context.Context, w *worker, t task, files []executor.File) (err error) {
	shop.mutex.Lock()
	defer shop.mutex.Unlock()
	if shop.executor == nil {
		if err := w.unpackJSON(ctx, t.Brief, &shop.brief); err != nil {
			return err
		}
		if err := w.unpackJSON(ctx, shop.brief.Small, &shop.files.Extra); err != nil {
			return err
		}
		if shop.files.Folder, err = os.MkdirTemp("", "clout-files-"); err != nil {
			return err
		}
		shop.executor = w.newExecutor(&shop.files, t.Deployment)
	}
	if files, err = shop.files.Plain(files); err != nil {
		return err
	}
	for _, file := range files {
		if large, ok := shop.brief.Large[file.Digest]; ok && shop.fetched[file.Path] != file.Digest {
			if err := w.fetchFile(ctx, large, shop.files.Folder, file); err != nil {
				return err
			}
			shop.fetched[file.Path] = file.Digest
		}
	}
	return nil
}

func (shop *workshop) close() {
	if shop.executor != nil {
		shop.executor.Close()
		os.RemoveAll(shop.files.Folder)
	}
}
