//go:build linux

package main_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/testenv/minio"
)

const sharedStudy = `
axes:
  seed: 1..3
stages:
  train:
    each: [seed]
    run: echo "weights $seed" > w.txt; echo "trained $seed"
    outputs: [w.txt]
  table:
    inputs: [train]
    gather: [seed]
    run: cat train/*/w.txt > all.txt
    outputs: [all.txt]
`

// remoteSuite is what a folder and a bucket must both pass.
var remoteSuite = map[string]func(*testing.T, farEnd){
	"clone":       testCloneComputesNothing,
	"fetch":       testRunFetches,
	"damage":      testRemoteDamage,
	"down":        testRemoteDown,
	"interrupted": testInterruptedPushOfMany,
	"large":       testLargeObject,
}

func TestRemoteFolder(t *testing.T) {
	for name, test := range remoteSuite {
		t.Run(name, func(t *testing.T) { test(t, farFolder{victim{T: t, dir: t.TempDir()}}) })
	}
}

func TestRemoteS3(t *testing.T) {
	server := minio.Start(t, testBucket)
	for name, test := range remoteSuite {
		t.Run(name, func(t *testing.T) { test(t, newFarBucket(t, server)) })
	}
	t.Run("credentials", func(t *testing.T) { testCredentials(t, newFarBucket(t, server)) })
	t.Run("unlisted", func(t *testing.T) { testBucketThatCannotBeListed(t, newFarBucket(t, server)) })
}

func pushedStudy(t *testing.T, far farEnd) colleague {
	author := newColleague(t, far, sharedStudy)
	author.wug(0, "run --remote=", "^4 ran")
	author.wug(0, "store push", "^pushed 13 files", "has the results of 4 of 4 tasks")
	return author
}

func objectOf(text string) string { return artifacts.ObjectName(artifacts.Sum([]byte(text))) }

func testCloneComputesNothing(t *testing.T, far farEnd) {
	author := pushedStudy(t, far)
	author.wug(0, "store push", "^pushed 0 files")
	reader := author.clone(far)
	reader.wug(0, "store pull", "^pulled 13 files", "4 of 4 tasks are here")
	reader.wug(0, "store pull", "^pulled 0 files")
	reader.wug(0, "run --frozen --remote=", `^0 ran, 4 cached \(4 restored`, "match the lock")
	if diff := cmp.Diff(author.tree("results/table"), reader.tree("results/table")); diff != "" {
		t.Error(diff)
	}
	reader.wug(0, "log train/seed=2", "trained 2")
	reader.wug(0, "store check", "no damage")
}

func testRunFetches(t *testing.T, far farEnd) {
	reader := pushedStudy(t, far).clone(far)
	reader.wug(0, "run --frozen", `^0 ran, 4 cached \(4 fetched`)
	reader.wug(0, "run --set seed=1..4", `^2 ran \(train, table\)`)
	// With the store gone, the results folder supplies the new files, and their logs are lost.
	reader.must(os.RemoveAll(reader.path(".wug")))
	reader.wug(0, "store push", "^pushed 4 files", "5 of 5 tasks")
	reader.clone(far).wug(0, "run --frozen", `^0 ran, 5 cached \(5 fetched`)
}

func testRemoteDamage(t *testing.T, far farEnd) {
	author, name := pushedStudy(t, far), objectOf("weights 2\n")
	sound := far.get(name)
	wantSound := func() {
		t.Helper()
		if !bytes.Equal(far.get(name), sound) {
			t.Fatal("the object was not repaired")
		}
	}
	// Another sound object of the same size is damage that only the digest shows.
	other := far.get(objectOf("weights 3\n"))
	far.put(name, other)
	reader := author.clone(far)
	reader.wug(1, "store pull", name+" is damaged", "not found on the remote: train/seed=2$", "^hint: ")
	if reader.read(".wug/"+name) != "" {
		t.Error("the damaged object entered the store")
	}
	reader.wug(0, "run --frozen", name+" is damaged", `^1 ran \(train\)`)
	reader.wug(0, "store push", "repaired 1 damaged file")
	wantSound()

	far.put(name, other)
	author.wug(0, "store push --check", "repaired 1 damaged file")
	wantSound()

	far.put(name, sound[:len(sound)/2])
	names := far.names()
	record := names[slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "records") })]
	far.put(record, []byte("{}\n"))
	author.clone(far).wug(1, "store pull", record+" is damaged")
	author.wug(0, "store push", "repaired 2 damaged files")
	author.clone(far).wug(0, "store pull", "4 of 4 tasks are here")
}

// wantUnusable checks that a run says so once and computes, and that a transfer fails.
func wantUnusable(c colleague, hint string) string {
	c.Helper()
	out := c.wug(0, "run", "^4 ran", hint)
	if n := strings.Count(out, "cannot use the remote"); n != 1 {
		c.Errorf("the run complained %d times:\n%s", n, out)
	}
	return out + c.wug(1, "store push", "cannot use the remote", hint) + c.wug(1, "store pull", "cannot use the remote", hint)
}

func testRemoteDown(t *testing.T, far farEnd) {
	c := newColleague(t, far, sharedStudy).with(far.down()...)
	wantUnusable(c, "^hint: check the (path|network)")
	if out := c.wug(0, "run", "^0 ran"); strings.Contains(out, "remote") {
		t.Errorf("a run with nothing to do asked the remote:\n%s", out)
	}
}

func testInterruptedPushOfMany(t *testing.T, far farEnd) {
	const files = 1100 + 1 + 2 + 2 // those of many, that of last, their read sets and their records
	author := newColleague(t, far, `
stages:
  many: {run: 'for i in $(seq 1100); do echo $i > $i.txt; done', outputs: ['*.txt']}
  last: {run: 'echo last > l.txt', outputs: [l.txt]}
`)
	author.wug(0, "run --remote=")
	key := regexp.MustCompile(`task last\n(?:.*\n)*?\s*key (..)(\w+)`).FindStringSubmatch(author.read("results/.manifest"))
	settings, release := far.hold("v1/records/" + key[1] + "/" + key[2])
	push := author.with(settings...).command("store push")
	author.must(push.Start())
	author.await(time.Minute, "some objects", func() bool { return len(far.names()) > 100 })
	author.must(push.Process.Kill())
	_ = push.Wait() // it was killed
	release()

	names := far.names()
	if len(names) < files-2 && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "records") }) {
		t.Error("a record came before its objects")
	}
	var sent int
	_, err := fmt.Sscanf(regexp.MustCompile(`pushed \d+`).FindString(author.wug(0, "store push", "2 of 2 tasks")), "pushed %d", &sent)
	if author.must(err); sent == 0 || sent > files-len(names) {
		t.Errorf("with %d of %d files there, the second push sent %d", len(names), files, sent)
	}
	reader := author.clone(far)
	reader.wug(0, "store pull", "^pulled 1,?105 files")
	reader.wug(0, "run --frozen --remote=", "^0 ran")
}

func testLargeObject(t *testing.T, far farEnd) {
	noise := make([]byte, 33<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it cannot fail
	author := newColleague(t, far, "stages:\n  big: {inputs: [noise], run: cp noise copy, outputs: [copy]}\n")
	author.write("noise", string(noise))
	author.wug(0, "run")
	author.wug(0, "store push", "^pushed 3 files, 35 MB")
	if b, isBucket := far.(farBucket); isBucket {
		head, err := b.Client.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: aws.String(testBucket), Key: aws.String(b.prefix + objectOf(string(noise)))})
		if b.must(err); !strings.HasSuffix(*head.ETag, `-3"`) {
			t.Errorf("the ETag %s is not that of three parts", *head.ETag)
		}
	}
	reader := author.clone(far)
	reader.write("noise", string(noise))
	reader.wug(0, "run --frozen", "^0 ran.*1 fetched")
	if reader.read("results/big/copy") != string(noise) {
		t.Error("the fetched file differs")
	}
}

func testCredentials(t *testing.T, far farBucket) {
	const wrong = "NOT-THE-RIGHT-ONE"
	author := pushedStudy(t, far)
	keyless := func() colleague { return author.clone(far).with("AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=") }
	out := wantUnusable(author.clone(far).with("AWS_SECRET_ACCESS_KEY="+wrong), "credentials are wrong")
	out += wantUnusable(author.clone(far).with("AWS_ACCESS_KEY_ID="+wrong), "credentials are wrong")
	out += wantUnusable(keyless(), "AccessDenied")
	out += author.with("AWS_ENDPOINT_URL="+strings.Replace(far.Endpoint, "//", "//me:"+wrong+"@", 1)).wug(1, "store push", "may not hold credentials")
	out += author.wug(1, "store push --remote s3://absent", "NoSuchBucket")

	reader := keyless()
	reader = reader.with("HOME=" + reader.dir)
	reader.must(os.Mkdir(reader.path(".aws"), 0o777))
	reader.write(".aws/credentials", fmt.Sprintf("[lab]\naws_access_key_id=%s\naws_secret_access_key=%s\n", far.AccessKey, far.Secret))
	reader.write(".aws/config", "[profile garbled]\ncredential_process=echo "+wrong+"\n")
	out += reader.with("AWS_PROFILE=garbled").wug(1, "store pull", "gave no credentials")
	out += reader.with("AWS_PROFILE=lab").wug(0, "store pull", "4 of 4 tasks are here")

	author.wug(0, "run --force")
	author.wug(0, "bundle -o bag")
	out += fmt.Sprint(author.tree("."))
	for _, secret := range []string{wrong, far.AccessKey, far.Secret} {
		if strings.Contains(out, secret) {
			t.Errorf("%s is in a message or a file", secret)
		}
	}
}

// AWS answers 403 for an absent key to whoever may not list. MinIO answers 404, so a proxy makes up the difference.
func testBucketThatCannotBeListed(t *testing.T, far farBucket) {
	far.prefix = "public/"
	_, err := far.Client.PutBucketPolicy(t.Context(), &s3.PutBucketPolicyInput{Bucket: aws.String(testBucket), Policy: aws.String(
		`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"s3:GetObject","Resource":"arn:aws:s3:::lab/public/*"}]}`)})
	far.must(err)
	proxy := far.proxy()
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.StatusCode != http.StatusNotFound {
			return nil
		}
		err := r.Body.Close()
		r.StatusCode, r.Header = http.StatusForbidden, http.Header{}
		r.Body = io.NopCloser(strings.NewReader("<Error><Code>AccessDenied</Code></Error>"))
		return err
	}
	strict := httptest.NewServer(proxy)
	defer strict.Close()
	author := pushedStudy(t, far).with("AWS_ENDPOINT_URL=" + strict.URL)
	reader := author.clone(far).with("AWS_ENDPOINT_URL="+strict.URL, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=")
	if out := reader.wug(0, "run --set seed=1..4", `^2 ran .*3 fetched`); strings.Contains(out, "cannot use") {
		t.Errorf("an absent key was taken for a failure:\n%s", out)
	}
	reader.wug(1, "store push", "AccessDenied", "right to put")
	author.wug(0, "run --set seed=1..4")
	author.wug(0, "store push --remote s3://lab/new", "5 of 5 tasks")
}
