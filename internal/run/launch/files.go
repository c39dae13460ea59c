package launch

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/run/deployment"
)

// gatherFiles fetches the remote files of the steps, and reports each file that is not at hand.
func (l *launcher) gatherFiles(run *deployment.Run, outlines []deployment.Work) {
	seen := once{}
	for _, work := range outlines {
		refuse := func(hint string, err error) {
			message := fmt.Sprintf("step %q cannot run: %v", run.Plan.Steps[work.Step].ID, err)
			l.report(diag.Problem{Code: diag.CodeCannotRun, Message: run.Masker.Text(message), Range: run.Location(work.Step), Hint: hint})
		}
		for _, file := range work.Request.Files {
			if !seen.isNew(file) {
				continue
			}
			if download, err := run.DownloadOf(file); download != nil {
				if _, isFetched := run.Files.Extra[file.Digest]; err == nil && !isFetched && !l.Dry {
					run.Files.Extra[file.Digest], err = l.fetch(download)
				}
				if err != nil {
					refuse("", err)
				}
				continue
			}
			members, err := run.Files.Members(file)
			if err != nil {
				refuse("", err)
			}
			for _, member := range members {
				if _, err := run.Files.Content(member); err != nil {
					refuse("a file above 1 MiB stays outside the Clout; name the template's folder with --files", err)
				}
			}
		}
	}
}

func (l *launcher) fetch(download *deployment.Download) ([]byte, error) {
	ctx := l.ctx
	if download.Credential != nil {
		ctx = source.WithCredential(ctx, download.URL, *download.Credential)
	}
	content, err := source.Download(ctx, download.URL, l.Offline)
	if err == nil && download.Sum != nil {
		if err = download.Sum.Verify(bytes.NewReader(content)); err != nil {
			name, _, _ := strings.Cut(download.URL, "?")
			err = fmt.Errorf("the fetched file %q: %w", path.Base(name), err)
		}
	}
	return content, err
}
