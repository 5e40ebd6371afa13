// Package minio starts a real S3 service on loopback for a test.
package minio

import (
	"crypto/rand"
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/wug/wug/internal/testenv"
)

// Server is a running MinIO.
type Server struct {
	Endpoint, AccessKey, Secret string
	// Client has every right there.
	Client *s3.Client
}

// Start runs a server, with one empty bucket, until the test ends.
func Start(t testing.TB, bucket string) *Server {
	t.Helper()
	program, address := testenv.Need(t, "minio"), ClosedPort(t)
	s := &Server{Endpoint: "http://" + address, AccessKey: rand.Text()[:20], Secret: rand.Text()}
	cmd := exec.CommandContext(t.Context(), program, "server", "--quiet", "--address", address, t.TempDir())
	cmd.Env = []string{
		"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + s.AccessKey, "MINIO_ROOT_PASSWORD=" + s.Secret,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "AWS_EC2_METADATA_DISABLED=true",
		"MINIO_CI_CD=on", // it reserves less memory, and takes a folder on the root disk
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context kills it
	s.Client = s3.New(s3.Options{
		BaseEndpoint: &s.Endpoint, UsePathStyle: true, Region: "us-east-1", Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(s.AccessKey, s.Secret, ""),
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		_, err := s.Client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &bucket})
		if err == nil {
			return s
		}
		if time.Now().After(deadline) {
			t.Fatalf("minio did not start: %v", err)
		}
	}
}

// ClosedPort returns a loopback address that was open a moment ago.
func ClosedPort(t testing.TB) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
