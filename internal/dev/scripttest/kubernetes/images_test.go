package kubernetes_test

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// awkward must arrive unchanged wherever a value goes.
const awkward = " it's \"quoted\" \\n\\\n\t$(touch /run) `id` ${HOME} $$ $$(x) <<EOF #;*\r\nünï\u2028😀\n"

// awkwardSecret shares no line with awkward, which would else count as a secret too.
const awkwardSecret = secretMark + " 'a' \"b\" \\\n$(reboot) `c` $$ ü " + secretMark + "\n"

// newBuildingProject has an image store of its own, with a base image made of
// this machine's busybox. Nothing is pulled.
func newBuildingProject(t *testing.T, name, builder string) *project {
	t.Helper()
	for _, program := range []string{builder, "buildah", "skopeo"} {
		testenv.Program(t, program)
	}
	busybox, err := os.ReadFile(testenv.Program(t, "busybox"))
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, name)
	// podman refuses a long path here.
	runRoot, err := os.MkdirTemp("", "run")
	p.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(runRoot) })
	p.write("storage.conf", fmt.Sprintf("[storage]\ndriver = \"vfs\"\ngraphroot = %q\nrunroot = %q\n", p.path("store"), runRoot))
	p.write("containers.conf", fmt.Sprintf("[engine]\ntmp_dir = %q\nevents_logger = \"none\"\ncgroup_manager = \"cgroupfs\"\n", p.path("run")))
	p.write("registries.conf", "")
	p.env = append(p.env, "BUILDAH_ISOLATION=chroot", "CONTAINERS_STORAGE_CONF="+p.path("storage.conf"),
		"CONTAINERS_CONF="+p.path("containers.conf"), "CONTAINERS_REGISTRIES_CONF="+p.path("registries.conf"))

	p.write("base/bin/busybox", string(busybox))
	p.write("base/bin/docker-php-ext-install", "#!/bin/sh\necho \"$1\" >/php-extensions\n")
	p.write("base/Dockerfile", "FROM scratch\nCOPY bin /bin\nRUN [\"/bin/busybox\", \"--install\", \"-s\", \"/bin\"]\n")
	p.run("buildah", "build", "--pull-never", "--tag", "localhost/base:1", "base")
	p.write("images.yaml", `"*": localhost/base:1`)
	if name == "running" {
		p.write("awkward.json", fmt.Sprintf(`{"text": %q, "password": %q}`, awkward, awkwardSecret))
		p.write("args", "-n awkward.json")
	}
	p.write("args", p.read("args")+" --with images=images.yaml --offline --builder "+builder)
	return p
}

func (p *project) logIn(registry, password string) {
	auth := base64.StdEncoding.EncodeToString([]byte(registryUser + ":" + password))
	p.write("run/containers/auth.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, registry, auth))
}

// pinned asks the registry for an image's digest.
func (p *project) pinned(image string) string {
	p.Helper()
	digest := p.run("skopeo", "inspect", "--tls-verify=false", "--creds", registryUser+":"+registryPassword, "--format", "{{.Digest}}", "docker://"+image)
	return image + "@" + strings.TrimSpace(digest)
}

// inventory lists the images and the working containers of the store, and our temporary folders.
func (p *project) inventory() string {
	p.Helper()
	images := p.run("buildah", "images", "--all", "--noheading", "--format", "{{.Name}}:{{.Tag}} {{.ID}}")
	entries, err := os.ReadDir(p.path("tmp"))
	p.check(err)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "partitura") {
			images += entry.Name()
		}
	}
	return sortedLines(images) + p.run("buildah", "containers", "--quiet")
}

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.Lines(text)), "")
}

func (p *project) gunzip(name string) string {
	p.Helper()
	reader, err := gzip.NewReader(strings.NewReader(p.read(name)))
	p.check(err)
	content, err := io.ReadAll(reader)
	p.check(err)
	return string(content)
}

func (p *project) instantiate(image string) string {
	p.Helper()
	return strings.TrimSpace(p.run("buildah", "from", "--quiet", "--pull-never", image))
}

// runEntrypoint starts an image as a kubelet would.
func (p *project) runEntrypoint(container string, workload string) *server {
	p.Helper()
	all := p.resources()
	arguments := []string{"run"}
	for _, variable := range environment(p.T, all, containersOf(all[workload])[0]) {
		arguments = append(arguments, "--env", variable)
	}
	entrypoint := p.run("buildah", "inspect", "--format", "{{range .Docker.Config.Entrypoint}}{{.}} {{end}}", container)
	return p.start("buildah", append(append(arguments, container, "--"), strings.Fields(entrypoint)...)...)
}

func get(port int, path string) (string, bool) {
	client := http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(fmt.Sprintf("http://127.0.0.1:%d/%s", port, path))
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err == nil && response.StatusCode == http.StatusOK
}

func TestAnExportedImageLoadsAndAnswers(t *testing.T) {
	t.Parallel()
	p := newBuildingProject(t, "running", "buildah")
	port := freePorts(t, 1)[0]
	before := p.inventory()
	p.has(p.generate("--export", "-i", fmt.Sprint("port=", port)), "[1/1] Building site with buildah")
	p.equal("the store", p.inventory(), before)

	archive := p.gunzip("out/output/docker/site.tar.gz")
	p.has(archive, "stop-here")
	p.lacks(archive, secretMark)
	p.write("site.tar", archive)
	p.run("buildah", "pull", "--quiet", "docker-archive:site.tar")
	container := p.instantiate("docker.io/library/site:latest")
	running := p.runEntrypoint(container, "Deployment/site-deployment")
	stop := func() { _, _, _ = p.try("buildah", "run", container, "--", "touch", "/stop-here") }
	t.Cleanup(func() {
		stop()
		<-running.ended
	})
	p.await(running, func() bool {
		_, answers := get(port, "started")
		return answers
	})
	for path, want := range map[string]string{
		"order":      "server.create\nsite.create\nsite.configure\n",
		"built":      awkward,
		"unscoped":   "unset",
		"configured": awkwardSecret,
		"started":    awkward,
		"served":     "the server's own text",
		"artifact":   "a page\n",
		"odd":        "odd\n",
	} {
		got, _ := get(port, path)
		p.equal(path, got, want)
	}

	// One start command fails, and that ends the container.
	stop()
	<-running.ended
	p.equal("the exit status", fmt.Sprint(running.command.ProcessState.ExitCode()), "3")

	// Archives and scripts of an export do not outlast it.
	p.generate("--build")
	p.lacks(strings.Join(p.filesUnder("out"), " "), "site.tar.gz")
	p.lacks(strings.Join(p.filesUnder("out"), " "), "push-images.sh")
}

func TestABalancerLearnsItsBackends(t *testing.T) {
	t.Parallel()
	p := newBuildingProject(t, "balancer", "buildah")
	port := freePorts(t, 1)[0]
	p.generate("--build", "-i", fmt.Sprint("port=", port))
	container := p.instantiate("localhost/balancer")
	running := p.runEntrypoint(container, "Deployment/balancer-deployment")
	t.Cleanup(func() {
		_, _, _ = p.try("buildah", "run", container, "--", "touch", "/stop-here")
		<-running.ended
	})
	var order string
	p.await(running, func() bool {
		order, _ = get(port, "order")
		return strings.Contains(order, "add near")
	})
	p.equal("the order", regexp.MustCompile(`balancer-|-\d`).ReplaceAllString(order, ""), `pre_configure_source web
pre_configure_source near
configure `+`
post_configure_source web
post_configure_source near
start
add web of web,near to balancer at web-service with 9
add near of web,near to balancer at 127.0.0.1 with 9
`)
}

func TestBuildAloneKeepsTheImages(t *testing.T) {
	t.Parallel()
	p := newBuildingProject(t, "lamp", "buildah")
	p.generate("--build")
	p.lacks(p.inventory(), "partitura")
	web, db := p.instantiate("localhost/web_app"), p.instantiate("localhost/db")
	p.equal("the extension and the title", p.run("buildah", "run", web, "--", "cat", "/php-extensions", "/var/www/html/title.txt"), "mysqli\nNotes")
	p.equal("the schema", p.run("buildah", "run", db, "--", "sh", "-c", "cat /docker-entrypoint-initdb.d/*.sql"), p.read("scripts/schema.sql"))
}

func TestPush(t *testing.T) {
	t.Parallel()
	for _, builder := range []string{"buildah", "podman"} {
		t.Run(builder, func(t *testing.T) {
			p := newBuildingProject(t, "running", builder)
			registry := p.startRegistry()
			repository := registry + "/" + registryUser + "/shop"
			// The user's own images have the names that ours take on their way.
			p.run("buildah", "tag", "localhost/base:1", "localhost/site", "docker.io/library/site", repository+":site")
			before := p.inventory()

			p.has(p.refused("--push", repository), "without a login")
			p.logIn(registry, "wrong "+secretMark)
			messages := p.refused("--push", repository)
			p.has(messages, `refuses a push to "tester/shop" by the user "tester", with the credentials from `+p.path("run/containers/auth.json"))
			p.lacks(messages, "Building")

			p.stdin = registryPassword + "\n"
			p.generate("--push", repository, "--password-stdin")
			p.equal("the image", textAt(containersOf(p.resources()["Deployment/site-deployment"])[0], "image"), p.pinned(repository+":site"))

			p.generate("--export")
			p.equal("the store", p.inventory(), before)
			p.logIn(registry, registryPassword)
			p.env, p.stdin = append(p.env, "TLS_VERIFY=false"), registry+"\nteam\nother\n"
			if builder == "podman" {
				p.env = append(p.env, "BUILDER=podman")
			}
			p.run(p.path("out/output/scripts/push-images.sh"))
			container := containersOf(p.resources()["Deployment/site-deployment"])[0]
			p.equal("the image", textAt(container, "image")+" "+textAt(container, "imagePullPolicy"), p.pinned(registry+"/team/other:site")+" IfNotPresent")
			p.has(p.read("out/output/kubernetes-resources/complete-original.yml"), "image: site\n")
		})
	}
}

func TestAFailedBuildIsCleanedUp(t *testing.T) {
	t.Parallel()
	p := newBuildingProject(t, "lamp", "buildah")
	p.run("buildah", "tag", "localhost/base:1", "localhost/db")
	before := p.inventory()
	p.write("scripts/install.sh", "exit 7\n")
	p.compile()
	messages := p.refused("--build")
	p.has(messages, "[1/2] Building db")
	p.has(messages, `error[builder]: building the image "web_app" failed: exit status 7`)
	p.equal("the store", p.inventory(), before)
}

func TestAnInterruptedBuildIsCleanedUp(t *testing.T) {
	t.Parallel()
	p := newBuildingProject(t, "lamp", "buildah")
	before := p.inventory()
	p.write("scripts/install.sh", "touch /is-waiting; exec sleep 100\n")
	p.compile()
	running := p.start("clout", p.arguments("--export")...)
	p.await(running, func() bool {
		marks, _ := filepath.Glob(p.path("store/vfs/dir/*/is-waiting"))
		return len(marks) > 0
	})
	p.check(running.command.Process.Signal(os.Interrupt))
	<-running.ended
	p.equal("the exit status", fmt.Sprint(running.command.ProcessState.ExitCode()), "130")
	p.equal("the store", p.inventory(), before)
}

// No Docker engine is at hand, so a script stands in for the client. This shows only what it is asked.
func TestWhatDockerIsAsked(t *testing.T) {
	t.Parallel()
	p := newProject(t, "running")
	registry := p.startRegistry()
	p.logIn(registry, registryPassword)
	digest := "sha256:" + strings.Repeat("ab", 32)
	p.write("bin/docker", `#!/bin/sh
echo "$*" | sed "s|$TMPDIR/partitura-images-[0-9]*|WORK|; s|localhost/partitura-[a-z0-9]*|OURS|g" >>calls
case $1 in
  image) case $4 in *RepoDigests*) cat recorded ;; *) exit 1 ;; esac ;;
  --config) cp "$2/config.json" used.json && cat printed ;;
esac
`)
	p.env = append(p.env, "PATH="+p.path("bin")+":"+os.Getenv("PATH"))
	p.write("printed", "pushed\n")
	p.write("recorded", fmt.Sprintf(`["other/shop@sha256:%064d", "%s/team/shop@%s"]`, 1, registry, digest))
	p.generate("--push", registry+"/team/shop")
	p.equal("the calls", strings.ReplaceAll(p.read("calls"), registry+"/team/shop", "REPOSITORY"), `images --quiet
build --force-rm --tag OURS/site:latest WORK/output/docker/site
image inspect --format {{.Id}} REPOSITORY:site
tag OURS/site:latest REPOSITORY:site
--config WORK/login push REPOSITORY:site
image inspect --format {{json .RepoDigests}} OURS/site:latest
rmi REPOSITORY:site
rmi OURS/site:latest
`)
	p.equal("the login", strings.Join(strings.Fields(p.read("used.json")), ""), strings.ReplaceAll(p.read("run/containers/auth.json"), " ", ""))
	p.has(p.read("out/output/kubernetes-resources/complete.yml"), "/team/shop:site@"+digest)

	// Of several digests in one repository, the status line names the new one.
	p.edit("    site:", "    email_digest:")
	p.write("printed", "email_digest: digest: "+digest+" size: 1\n")
	p.write("recorded", fmt.Sprintf(`["%[1]s/team/shop@sha256:%064[2]d", "%[1]s/team/shop@%[3]s"]`, registry, 1, digest))
	p.generate("--push", registry+"/team/shop")
	p.has(p.read("out/output/kubernetes-resources/complete.yml"), "/team/shop:email_digest@"+digest)
}

func TestWhatPushImagesAsksDocker(t *testing.T) {
	t.Parallel()
	p := newProject(t, "running")
	p.edit("    site:", "    email_digest:")
	p.run("clout", "exec", "tosca.kubernetes", "app.clout", "-o", "out", "-a", "export=true")
	p.run("sh", "-c", "echo image | gzip >out/output/docker/email_digest.tar.gz")
	p.write("bin/docker", "#!/bin/sh\ncase $1 in image) cat recorded ;; push) echo 'email_digest: digest: sha256:03 size: 1' ;; esac\n")
	p.env = append(p.env, "BUILDER=docker", "PATH="+p.path("bin")+":"+os.Getenv("PATH"))
	for recorded, want := range map[string]string{
		"other/shop@sha256:01\nteam/shop@sha256:02\n": "sha256:02",
		"team/shop@sha256:02\nteam/shop@sha256:03\n":  "sha256:03",
	} {
		p.write("recorded", recorded)
		p.run(p.path("out/output/scripts/push-images.sh"), "team/shop")
		p.equal("the image", textAt(containersOf(p.resources()["Deployment/email-digest-deployment"])[0], "image"), "docker.io/team/shop:email_digest@"+want)
	}
}
