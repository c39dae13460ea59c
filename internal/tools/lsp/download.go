package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/source"
)

// download is one fetching of a template's remote imports into the cache.
type download struct {
	cancel context.CancelFunc
	// failures are set under the checker's mutex when it ends.
	failures diag.Problems
}

func (c *checker) dropDownload(path string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if earlier := c.downloads[path]; earlier != nil {
		earlier.cancel()
		delete(c.downloads, path)
	}
}

// download starts to fetch what an open file imports, beside the checks, which
// a slow server must not hold up.
func (c *checker) download(path string) {
	c.dropDownload(path)
	open := c.workspace.documents()
	if open[path] == nil || c.workspace.reader.options.Offline {
		return
	}
	ctx, cancel := context.WithCancel(c.ctx)
	current := &download{cancel: cancel}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.downloads[path] = current
	go func() {
		defer cancel()
		defer c.survive()
		if isTosca, _ := open[path].inspect(); !isTosca {
			return
		}
		result := c.workspace.reader.parse(source.WithBuffers(ctx, open.buffer), path, false, nil)
		failures := slices.DeleteFunc(result.Problems, func(p diag.Problem) bool { return p.Code != diag.CodeUnreadable })
		hasNews := len(failures) > 0
		for _, file := range result.Sources {
			hasNews = hasNews || strings.Contains(file.Display, "://")
		}
		if hasNews && ctx.Err() == nil {
			c.interrupt(func() { current.failures, c.allChanged = failures, true })
		}
	}()
}

// explainNotCached says why a URL is not in the cache. The compiler blames --offline, which the user did not give.
func (c *checker) explainNotCached(problem diag.Problem) diag.Problem {
	cannotRead, isNotCached := strings.CutSuffix(problem.Message, source.ErrNotCached.Error())
	if !isNotCached || c.workspace.reader.options.Offline {
		return problem
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var cause string
	for _, d := range c.downloads {
		for _, failure := range d.failures {
			if strings.HasPrefix(failure.Message, cannotRead) {
				cause = failure.Message
			}
		}
	}
	problem.Message = cmp.Or(cause, cannotRead+"it has not been downloaded yet")
	problem.Hint = "imports are downloaded when a file is opened or saved"
	return problem
}
